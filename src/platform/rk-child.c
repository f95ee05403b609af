#include "platform/rk-child.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "platform/rk-spawn.h"
#include "platform/rk-translation.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

#define PULSE_MS 250
#define READ_SIZE 65536
#define READS_IN_PIPE 16 /* at most */
#define ERRORS_KEPT 2000
#define PATIENCE_AFTER_STOP (5 * G_TIME_SPAN_SECOND)
#define PATIENCE_AFTER_EXIT (500 * G_TIME_SPAN_MILLISECOND)
#define TOOL_TIMEOUT_SECONDS 30

typedef struct
{
  const RkChild *child;
  RkChildResult *result;
  RkSpawn *process;
  GCancellable *pipes;
  RkLines lines;
  int n_pending; /* the wait, and the pipes that are still open */
  gint64 started_at;
  gint64 stopped_at;
  gint64 exited_at;
  gint64 patience; /* for the pipes, after that */
  int n_late_reads;
  RkExit how;
} Watch;

static void
stop (Watch *watch)
{
  if (watch->stopped_at != 0)
    return;
  watch->stopped_at = g_get_monotonic_time ();
  if (watch->child->holds_input)
    g_output_stream_close (watch->process->input, NULL, NULL);
  else
    rk_spawn_ask_to_end (watch->process);
}

/* Reads on after a stop, since the last lines may say that the work was finished. */
static gboolean
pass_line (const char *line, gsize length, gpointer data)
{
  Watch *watch = data;

  if (!watch->child->on_line (line, length, watch->child->data))
    stop (watch);
  return TRUE;
}

static void
take_bytes (Watch *watch, GInputStream *pipe, const char *bytes, gsize length)
{
  GString *errors = watch->result->errors;

  if (pipe == watch->process->errors)
    {
      g_string_append_len (errors, bytes, (gssize) length);
      if (errors->len > ERRORS_KEPT)
        g_string_erase (errors, 0, (gssize) (errors->len - ERRORS_KEPT));
    }
  else if (watch->child->on_line != NULL)
    rk_lines_feed (&watch->lines, bytes, length, pass_line, watch);
  else if (watch->result->output->len < RK_LINE_LIMIT)
    g_string_append_len (watch->result->output, bytes, (gssize) length);
  else
    stop (watch);
}

static void
bytes_read_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  GInputStream *pipe = G_INPUT_STREAM (source);
  g_autoptr (GBytes) bytes = g_input_stream_read_bytes_finish (pipe, result, NULL);
  gint64 arrived_at = g_get_monotonic_time ();
  Watch *watch = data;

  if (bytes == NULL || g_bytes_get_size (bytes) == 0)
    {
      watch->n_pending--;
      return;
    }
  take_bytes (watch, pipe, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  /* A reader that is slow must not use up the time in which the last lines are read. */
  if (watch->exited_at != 0 && watch->n_late_reads++ < READS_IN_PIPE)
    watch->patience += g_get_monotonic_time () - arrived_at;
  g_input_stream_read_bytes_async (pipe, READ_SIZE, G_PRIORITY_DEFAULT, watch->pipes, bytes_read_cb,
                                   watch);
}

static void
input_written_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  Watch *watch = data;

  g_output_stream_write_all_finish (G_OUTPUT_STREAM (source), result, NULL, NULL);
  if (!watch->child->holds_input || watch->stopped_at != 0)
    g_output_stream_close (G_OUTPUT_STREAM (source), NULL, NULL);
  watch->n_pending--;
}

static void
exited_cb (RkExit how, gpointer data)
{
  Watch *watch = data;

  watch->how = how;
  watch->patience = PATIENCE_AFTER_EXIT;
  watch->exited_at = g_get_monotonic_time ();
  watch->n_pending--;
}

static gboolean
pulse_cb (gpointer data)
{
  Watch *watch = data;
  const RkChild *child = watch->child;
  gint64 now = g_get_monotonic_time ();

  if (watch->exited_at != 0)
    {
      /* Something that the program left running may hold its pipes open. */
      if (now - watch->exited_at > watch->patience)
        g_cancellable_cancel (watch->pipes);
    }
  else if (watch->stopped_at != 0)
    {
      if (now - watch->stopped_at > PATIENCE_AFTER_STOP)
        rk_spawn_force_end (watch->process);
    }
  else if (child->timeout_seconds > 0
           && now - watch->started_at > child->timeout_seconds * G_TIME_SPAN_SECOND)
    {
      watch->result->timed_out = TRUE;
      stop (watch);
    }
  else if (child->on_pulse != NULL && !child->on_pulse (child->data))
    stop (watch);
  return G_SOURCE_CONTINUE;
}

static void
follow (Watch *watch, GMainContext *context)
{
  const char *input = watch->child->input != NULL ? watch->child->input : "";
  g_autoptr (GSource) pulse = g_timeout_source_new (PULSE_MS);
  GInputStream *outputs[] = { watch->process->output, watch->process->errors };

  watch->n_pending = 2 + G_N_ELEMENTS (outputs);
  rk_spawn_watch (watch->process, exited_cb, watch);
  g_output_stream_write_all_async (watch->process->input, input, strlen (input), G_PRIORITY_DEFAULT,
                                   watch->pipes, input_written_cb, watch);
  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++)
    g_input_stream_read_bytes_async (outputs[i], READ_SIZE, G_PRIORITY_DEFAULT, watch->pipes,
                                     bytes_read_cb, watch);

  g_source_set_callback (pulse, pulse_cb, watch, NULL);
  g_source_attach (pulse, context);
  while (watch->n_pending > 0)
    g_main_context_iteration (context, TRUE);
  g_source_destroy (pulse);
}

gboolean
rk_child_run (const RkChild *child, RkChildResult *result, GError **error)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GCancellable) pipes = g_cancellable_new ();
  g_autoptr (RkSpawn) process = rk_spawn_new (child, error);
  Watch watch = { .child = child,
                  .result = result,
                  .process = process,
                  .pipes = pipes,
                  .started_at = g_get_monotonic_time () };

  *result = (RkChildResult){ .output = g_string_new (NULL), .errors = g_string_new (NULL) };
  if (process == NULL)
    return FALSE;

  g_main_context_push_thread_default (context);
  follow (&watch, context);
  g_main_context_pop_thread_default (context);
  rk_lines_clear (&watch.lines);

  result->succeeded = watch.how == RK_EXIT_SUCCESS && watch.stopped_at == 0;
  result->was_killed = watch.how == RK_EXIT_KILLED && watch.stopped_at == 0;
  return TRUE;
}

char *
rk_child_call (const char *const *argv, const char *input, GError **error)
{
  g_auto (GStrv) environment =
      g_environ_setenv (rk_translation_undo (g_get_environ ()), "LC_ALL", "C", TRUE);
  RkChild child = { .argv = argv,
                    .environment = environment,
                    .input = input,
                    .timeout_seconds = TOOL_TIMEOUT_SECONDS };
  g_auto (RkChildResult) result = { 0 };
  g_autofree char *cause = NULL;

  if (!rk_child_run (&child, &result, error))
    return NULL;
  if (result.succeeded)
    return g_strdup (result.output->str);

  cause = rk_text_summary (result.errors->str, 200);
  /* Translators: a program, and its error message. */
  rk_fail (error, _ ("%1$s failed: %2$s"), argv[0],
           result.timed_out ? _ ("it did not answer") : cause);
  return NULL;
}

void
rk_child_result_clear (RkChildResult *result)
{
  if (result->output != NULL)
    g_string_free (g_steal_pointer (&result->output), TRUE);
  if (result->errors != NULL)
    g_string_free (g_steal_pointer (&result->errors), TRUE);
}
