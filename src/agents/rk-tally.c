#include "agents/rk-tally.h"

#include "agents/rk-line-file.h"
#include "agents/rk-peek.h"

#define ANCHOR_LENGTH 512
/* Up to the tens of the minutes. */
#define SLOT_STAMP_LENGTH (sizeof "2027-01-02T17:1" - 1)

/* The start of the last turn. A digest is this, and then the events. */
typedef struct
{
  gint64 offset;
  guint64 anchor; /* the hash of the bytes before it, which shows that they are still there */
  guint64 last_reply;
  guint32 session;
  guint32 n_events;
} Checkpoint;

typedef struct
{
  RkTime since;
  RkTallyFunc func;
} Request;

typedef struct
{
  RkTally tally;
  RkTallyFunc func;
  RkLines lines;
  Checkpoint checkpoint;
} Scan;

static guint64
hash_anchor (GInputStream *file, gint64 offset)
{
  char bytes[ANCHOR_LENGTH];
  gsize length = MIN (offset, ANCHOR_LENGTH);

  return rk_line_file_read_at (file, offset - (gint64) length, bytes, length)
             ? rk_tally_hash (0, bytes, length)
             : 0;
}

/* At most @most of them. */
static void
add_events (GArray *events, GBytes *digest, guint most)
{
  gsize size;
  const char *bytes = g_bytes_get_data (digest, &size);

  if (size > sizeof (Checkpoint))
    g_array_append_vals (events, bytes + sizeof (Checkpoint),
                         MIN (most, (size - sizeof (Checkpoint)) / sizeof (RkPastEvent)));
}

static void
resume (Scan *scan, GInputStream *file, GBytes *grown)
{
  Checkpoint last;

  if (grown == NULL || g_bytes_get_size (grown) < sizeof last)
    return;
  memcpy (&last, g_bytes_get_data (grown, NULL), sizeof last);
  if (last.offset <= 0 || last.anchor != hash_anchor (file, last.offset))
    return;

  scan->checkpoint = last;
  scan->lines.offset = last.offset;
  scan->tally.state = (RkTallyState){ last.last_reply, last.session };
  add_events (scan->tally.events, grown, last.n_events);
}

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  Scan *scan = data;
  RkTallyState before = scan->tally.state;

  scan->func (&scan->tally, line, line + length);
  if (scan->tally.turn_start >= 0)
    scan->checkpoint = (Checkpoint){ .offset = scan->lines.offset,
                                     .last_reply = before.last_reply,
                                     .session = before.session,
                                     .n_events = scan->tally.turn_start };
  scan->tally.turn_start = -1;
  return TRUE;
}

static GBytes *
make_digest (const char *path, GBytes *grown, gpointer data)
{
  const Request *request = data;
  g_autoptr (GArray) events = g_array_new (FALSE, FALSE, sizeof (RkPastEvent));
  g_autoptr (GString) held = g_string_new (NULL);
  gint64 length;
  gint64 modified_at;
  g_autoptr (GInputStream) file = rk_line_file_open (path, &length, &modified_at);
  Scan scan = { .func = request->func,
                .tally = { .path = path,
                           .is_turn_over = TRUE,
                           .held = held,
                           .since = request->since,
                           .events = events,
                           .work = -1,
                           .turn_start = -1 } };
  g_autoptr (GByteArray) digest = g_byte_array_new ();

  if (file != NULL)
    {
      resume (&scan, file, grown);
      rk_line_file_feed (file, scan.lines.offset, length, &scan.lines, take_line, &scan);
      rk_lines_clear (&scan.lines);
      scan.func (&scan.tally, NULL, NULL);
      scan.checkpoint.anchor = hash_anchor (file, scan.checkpoint.offset);
    }
  g_byte_array_append (digest, (guint8 *) &scan.checkpoint, sizeof scan.checkpoint);
  g_byte_array_append (digest, (guint8 *) events->data, events->len * sizeof (RkPastEvent));
  /* A copy, since the array has up to twice the room that it needs. */
  return g_bytes_new (digest->data, digest->len);
}

GArray *
rk_tally_read (RkDigests *digests, const GArray *transcripts, RkTime since, RkTallyFunc func)
{
  g_autoptr (GPtrArray) found =
      rk_digests_get (digests, transcripts, make_digest, &(Request){ since, func });
  gsize size = 0;
  GArray *events;

  /* An array that grew step by step would leave its earlier copies behind on the heap. */
  for (guint i = 0; i < found->len; i++)
    size += g_bytes_get_size (found->pdata[i]);
  events = g_array_sized_new (FALSE, FALSE, sizeof (RkPastEvent), size / sizeof (RkPastEvent));
  for (guint i = 0; i < found->len; i++)
    add_events (events, found->pdata[i], G_MAXUINT);
  return events;
}

void
rk_tally_begin_turn (RkTally *self)
{
  self->turn_start = (int) self->events->len;
  self->work = -1;
  self->is_turn_over = FALSE;
  self->stamp[0] = '\0';
}

RkTime
rk_tally_peek_time (RkTally *self, const char *start, const char *end)
{
  gsize length;
  const char *stamp = rk_peek_word (start, end, "timestamp", &length);

  if (length <= SLOT_STAMP_LENGTH || length >= sizeof self->stamp)
    return 0;
  if (memcmp (stamp, self->stamp, SLOT_STAMP_LENGTH) != 0)
    {
      memcpy (self->stamp, stamp, length);
      self->stamp[length] = '\0';
      /* Rounded up, the last second of a slot would move all of it into the next. */
      self->time = rk_time_from_rfc3339 (self->stamp);
      if (self->time % RK_HISTORY_SLOT == 0 && self->stamp[SLOT_STAMP_LENGTH] == '9')
        self->time--;
    }
  return self->time;
}

void
rk_tally_add_work (RkTally *self, RkTime at, guint64 key, double weight)
{
  RkPastEvent *last =
      self->work >= 0 ? &g_array_index (self->events, RkPastEvent, self->work) : NULL;

  if (last != NULL && last->at / RK_HISTORY_SLOT == at / RK_HISTORY_SLOT)
    last->amount += (float) weight;
  else if (at >= self->since && weight > 0)
    {
      self->work = (int) self->events->len;
      rk_tally_add (
          self,
          (RkPastEvent){ .kind = RK_PAST_WORK, .at = at, .key = key, .amount = (float) weight });
    }
}

void
rk_tally_add_refusal (RkTally *self, const RkLimit *limit)
{
  if (rk_limit_is_usage (limit->kind))
    rk_tally_add (self, (RkPastEvent){ .kind = RK_PAST_REFUSAL,
                                       .at = limit->seen_at,
                                       .resets_at = limit->resets_at,
                                       .limit = limit->kind });
}

void
rk_tally_add (RkTally *self, RkPastEvent event)
{
  event.session = self->state.session;
  if (event.at >= self->since)
    g_array_append_val (self->events, event);
}

guint64
rk_tally_hash (guint64 hash, const char *text, gsize length)
{
  /* FNV-1a, since GLib's 32 bits would collide within a month's turns. */
  hash ^= G_GUINT64_CONSTANT (0xcbf29ce484222325);
  for (gsize i = 0; i < length; i++)
    hash = (hash ^ (guchar) text[i]) * G_GUINT64_CONSTANT (0x100000001b3);
  return hash;
}

double
rk_tally_weigh (gint64 fresh, gint64 cache_written, gint64 cache_read, gint64 output)
{
  return (double) fresh + 1.25 * (double) cache_written + 0.1 * (double) cache_read
         + 5.0 * (double) output;
}
