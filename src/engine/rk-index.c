#include "engine/rk-index.h"

#include "config.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

/* To be raised whenever a digest would come out differently. */
#define FORMAT "3"
#define FILE_NAME "index-%s-%08x.cache"
#define WRITE_BUFFER_SIZE 65536

/* A file is the digests, and then this. It shows up one that is damaged or was cut short. */
typedef struct
{
  guint32 version;
  guint32 checksum;
} Seal;

struct RkIndex
{
  char *path;
  guint32 version;
  RkDigests *digests;
};

typedef struct
{
  GOutputStream *file;
  Seal seal;
} Writer;

static char *
get_path (RkEngine *engine, const RkAccount *account, RkIndexKind kind)
{
  g_autofree char *name = g_strdup_printf (FILE_NAME, kind == RK_INDEX_USE ? "use" : "sessions",
                                           g_str_hash (account->folder));

  return rk_engine_get_path (engine, name);
}

static guint32
add_to_checksum (guint32 checksum, const guchar *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++)
    checksum = checksum * 33 + bytes[i];
  return checksum;
}

static GBytes *
load (const RkIndex *self)
{
  g_autofree char *contents = NULL;
  gsize length;
  Seal seal;

  if (!g_file_get_contents (self->path, &contents, &length, NULL) || length < sizeof seal)
    return NULL;
  length -= sizeof seal;
  memcpy (&seal, contents + length, sizeof seal);
  if (seal.version != self->version
      || seal.checksum != add_to_checksum (0, (guchar *) contents, length))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&contents), length);
}

static void
write_piece (gconstpointer bytes, gsize size, gpointer data)
{
  Writer *writer = data;

  writer->seal.checksum = add_to_checksum (writer->seal.checksum, bytes, size);
  g_output_stream_write_all (writer->file, bytes, size, NULL, NULL, NULL);
}

/* The file is replaced in one step, so no lock is needed: whoever is last has a true index. */
static void
save (const RkIndex *self)
{
  /* What g_file_replace() leaves after a kill would not be purged, since it has another name. */
  g_autofree char *draft = g_strdup_printf ("%s.%08x", self->path, g_random_int ());
  g_autoptr (GFile) place = g_vfs_get_file_for_path (g_vfs_get_local (), draft);
  g_autoptr (GFileOutputStream) file = g_file_create (place, G_FILE_CREATE_PRIVATE, NULL, NULL);
  Writer writer = { .seal.version = self->version };

  if (file == NULL)
    return;
  writer.file = g_buffered_output_stream_new_sized (G_OUTPUT_STREAM (file), WRITE_BUFFER_SIZE);
  rk_digests_save (self->digests, write_piece, &writer);
  g_output_stream_write_all (writer.file, &writer.seal, sizeof writer.seal, NULL, NULL, NULL);
  if (!g_output_stream_close (writer.file, NULL, NULL) || g_rename (draft, self->path) != 0)
    g_remove (draft);
  g_object_unref (writer.file);
}

RkIndex *
rk_index_open (RkEngine *engine, const RkState *state, const RkAccount *account, RkIndexKind kind,
               RkTime since)
{
  RkIndex *self = g_new0 (RkIndex, 1);

  /* Some resets are on record only as a time on the local clock. */
  g_autofree char *version = g_strjoin (" ", RK_VERSION, FORMAT, account->agent,
                                        g_time_zone_get_identifier (state->zone), NULL);
  g_autoptr (GBytes) saved = NULL;

  self->path = get_path (engine, account, kind);
  self->version = g_str_hash (version);
  saved = load (self);
  self->digests = rk_digests_new (saved, since);
  return self;
}

RkDigests *
rk_index_get_digests (RkIndex *self)
{
  return self->digests;
}

void
rk_index_close (RkIndex *self)
{
  if (rk_digests_prune (self->digests))
    save (self);
  rk_digests_free (self->digests);
  g_free (self->path);
  g_free (self);
}

/* Also the drafts of writers that were killed. */
void
rk_index_remove_all (RkEngine *engine, const RkAccount *account)
{
  g_autofree char *pattern = g_strdup_printf (FILE_NAME "*", "*", g_str_hash (account->folder));
  g_autoptr (GDir) folder = g_dir_open (engine->home, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_pattern_match_simple (pattern, name))
      {
        g_autofree char *path = rk_engine_get_path (engine, name);

        g_remove (path);
      }
}
