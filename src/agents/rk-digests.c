#include "agents/rk-digests.h"

#include <glib/gstdio.h>

#define MOST_THREADS 8

struct RkDigests
{
  GHashTable *entries; /* path → Entry */
  RkTime since;
  gboolean has_changed;
};

typedef struct
{
  RkFileStamp stamp;
  GBytes *digest;
  gboolean was_wanted;
} Entry;

/* A saved entry is this, the path and the digest. */
typedef struct
{
  RkFileStamp stamp;
  guint32 path_length;
  guint32 digest_size;
} Header;

typedef struct
{
  const RkTranscript *transcript;
  GBytes *grown;
  gpointer *result;
} Task;

typedef struct
{
  GArray *tasks;
  gint n_taken;
  RkDigestFunc func;
  gpointer data;
} Batch;

static void
free_entry (gpointer entry)
{
  g_bytes_unref (((Entry *) entry)->digest);
  g_free (entry);
}

static Entry *
add_entry (RkDigests *self, char *path, GBytes *digest)
{
  Entry *entry = g_new0 (Entry, 1);

  entry->digest = digest;
  g_hash_table_insert (self->entries, path, entry);
  return entry;
}

static void
load_entries (RkDigests *self, GBytes *saved)
{
  gsize size;
  const char *bytes = g_bytes_get_data (saved, &size);
  Header header;

  for (gsize at = 0; size - at >= sizeof header; at += header.path_length + header.digest_size)
    {
      memcpy (&header, bytes + at, sizeof header);
      at += sizeof header;
      if ((guint64) header.path_length + header.digest_size > size - at)
        return;
      add_entry (self, g_strndup (bytes + at, header.path_length),
                 g_bytes_new_from_bytes (saved, at + header.path_length, header.digest_size))
          ->stamp = header.stamp;
    }
}

/* Times have whole seconds, so a file that was read in the second of a change may change unseen. */
static gboolean
is_settled (const RkFileStamp *stamp, RkTime read_at)
{
  return ABS (read_at - stamp->modified_at) > 1 && ABS (read_at - stamp->changed_at) > 1;
}

static void
keep (RkDigests *self, const Task *task, RkTime read_at)
{
  Entry *entry = add_entry (self, g_strdup (task->transcript->path), g_bytes_ref (*task->result));

  entry->stamp = task->transcript->stamp;
  entry->was_wanted = self->has_changed = TRUE;
  if (!is_settled (&entry->stamp, read_at))
    entry->stamp.changed_at = -1;
}

static gpointer
work (gpointer data)
{
  Batch *batch = data;

  for (guint i; (i = g_atomic_int_add (&batch->n_taken, 1)) < batch->tasks->len;)
    {
      const Task *task = &g_array_index (batch->tasks, Task, i);

      *task->result = batch->func (task->transcript->path, task->grown, batch->data);
    }
  return NULL;
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  gint64 difference = ((Task *) b)->transcript->stamp.size - ((Task *) a)->transcript->stamp.size;

  return (difference > 0) - (difference < 0);
}

static void
run (Batch *batch)
{
  GThread *helpers[MOST_THREADS] = { NULL };

  g_array_sort (batch->tasks, compare_largest_first);
  for (guint i = 1; i < MIN (batch->tasks->len, MOST_THREADS) && i < g_get_num_processors (); i++)
    helpers[i] = g_thread_try_new ("reader", work, batch, NULL);
  work (batch);
  for (guint i = 1; i < MOST_THREADS; i++)
    g_clear_pointer (&helpers[i], g_thread_join);
}

static gboolean
is_obsolete (gpointer path, gpointer entry, gpointer self)
{
  GStatBuf status;

  return !((Entry *) entry)->was_wanted
         && (g_stat (path, &status) != 0 || status.st_mtime < ((RkDigests *) self)->since);
}

RkDigests *
rk_digests_new (GBytes *saved, RkTime since)
{
  RkDigests *self = g_new0 (RkDigests, 1);

  self->entries = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_entry);
  self->since = since;
  if (saved != NULL)
    load_entries (self, saved);
  return self;
}

void
rk_digests_free (RkDigests *self)
{
  g_hash_table_unref (self->entries);
  g_free (self);
}

GPtrArray *
rk_digests_get (RkDigests *self, const GArray *transcripts, RkDigestFunc func, gpointer data)
{
  GPtrArray *digests = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (GArray) tasks = g_array_new (FALSE, FALSE, sizeof (Task));
  RkTime read_at = rk_time_now ();

  g_ptr_array_set_size (digests, (int) transcripts->len);
  for (guint i = 0; i < transcripts->len; i++)
    {
      Task task = { &g_array_index (transcripts, RkTranscript, i), NULL, &digests->pdata[i] };
      const RkFileStamp *stamp = &task.transcript->stamp;
      Entry *entry =
          self != NULL ? g_hash_table_lookup (self->entries, task.transcript->path) : NULL;

      if (entry != NULL && memcmp (&entry->stamp, stamp, sizeof *stamp) == 0)
        {
          entry->was_wanted = TRUE;
          *task.result = g_bytes_ref (entry->digest);
          continue;
        }
      if (entry != NULL && stamp->inode == entry->stamp.inode && stamp->size > entry->stamp.size)
        task.grown = entry->digest;
      g_array_append_val (tasks, task);
    }

  run (&(Batch){ tasks, 0, func, data });
  for (guint i = 0; self != NULL && i < tasks->len; i++)
    keep (self, &g_array_index (tasks, Task, i), read_at);
  return digests;
}

gboolean
rk_digests_prune (RkDigests *self)
{
  return g_hash_table_foreach_remove (self->entries, is_obsolete, self) > 0 || self->has_changed;
}

void
rk_digests_save (const RkDigests *self, RkWriteFunc write, gpointer data)
{
  GHashTableIter iter;
  const char *path;
  Entry *entry;

  g_hash_table_iter_init (&iter, self->entries);
  while (g_hash_table_iter_next (&iter, (gpointer *) &path, (gpointer *) &entry))
    {
      Header header = { entry->stamp, strlen (path), g_bytes_get_size (entry->digest) };

      write (&header, sizeof header, data);
      write (path, header.path_length, data);
      write (g_bytes_get_data (entry->digest, NULL), header.digest_size, data);
    }
}
