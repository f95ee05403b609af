#include "gui/rk-stage.h"

#include "core/rk-text.h"
#include "engine/rk-rehearsal.h"

#include <glib/gi18n.h>

/* Time to read each sentence. */
#define PAUSE_SECONDS 4

struct _RkStage
{
  GObject parent_instance;

  const RkAgent *agent;
  RkRehearsal *rehearsal;
  RkModel *model;
  GCancellable *cancellable;
  char *narration;
  gboolean is_playing;
};

typedef struct
{
  RkStage *stage;
  char *sentence;
} Line;

G_DEFINE_FINAL_TYPE (RkStage, rk_stage, G_TYPE_OBJECT)

static guint changed_signal;

static void
narrate (RkStage *self, const char *sentence)
{
  /* Translators: the placeholder is a sentence. */
  rk_text_take (&self->narration, g_strdup_printf (_ ("Rehearsal: %s"), sentence));
  g_signal_emit (self, changed_signal, 0);
}

static void
clear_up_cb (gpointer data)
{
  g_autoptr (RkStage) self = data;

  if (self->model != NULL)
    rk_model_close (self->model);
  g_clear_object (&self->model);
  g_clear_pointer (&self->rehearsal, rk_rehearsal_free);
  g_application_release (g_application_get_default ());
}

static void
stop_playing (RkStage *self, const char *last_words)
{
  self->is_playing = FALSE;
  narrate (self, last_words);
  if (g_cancellable_is_cancelled (self->cancellable))
    g_idle_add_once (clear_up_cb, self);
}

static gboolean
line_arrived_cb (gpointer data)
{
  Line *line = data;

  narrate (line->stage, line->sentence);
  g_object_unref (line->stage);
  g_free (line->sentence);
  g_free (line);
  return G_SOURCE_REMOVE;
}

static void
stage_played_cb (const char *stage, const char *sentence, gpointer self)
{
  Line line = { g_object_ref (self), g_strdup (sentence) };

  g_idle_add_full (G_PRIORITY_HIGH, line_arrived_cb, g_memdup2 (&line, sizeof line), NULL);
}

static void
play_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  RkStage *self = source;
  GError *error = NULL;

  if (rk_rehearsal_play (self->rehearsal, PAUSE_SECONDS, stage_played_cb, self, self->cancellable,
                         &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
played_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  RkStage *self = RK_STAGE (source);

  g_autoptr (GError) error = NULL;

  stop_playing (self, g_task_propagate_boolean (G_TASK (result), &error)
                          ? _ ("A session met the limit and went on after the reset, and a preheat "
                               "opened the next window. That was all, and it used no quota.")
                          : error->message);
}

static void
prepare_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  RkRehearsal *rehearsal = rk_rehearsal_new (RK_STAGE (source)->agent, &error);

  if (rehearsal != NULL)
    g_task_return_pointer (task, rehearsal, (GDestroyNotify) rk_rehearsal_free);
  else
    g_task_return_error (task, error);
}

static void
run (RkStage *self, GTaskThreadFunc work, GAsyncReadyCallback done)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, done, NULL);

  g_task_run_in_thread (task, work);
}

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  RkStage *self = RK_STAGE (source);
  g_autoptr (GError) error = NULL;

  self->rehearsal = g_task_propagate_pointer (G_TASK (result), &error);
  if (self->rehearsal != NULL)
    self->model = rk_model_new (rk_rehearsal_get_home (self->rehearsal), TRUE, &error);
  if (error != NULL)
    {
      stop_playing (self, error->message);
      return;
    }
  rk_model_start (self->model);
  g_signal_emit (self, changed_signal, 0);
  run (self, play_thread, played_cb);
}

static void
rk_stage_finalize (GObject *object)
{
  g_object_unref (RK_STAGE (object)->cancellable);
  g_free (RK_STAGE (object)->narration);
  G_OBJECT_CLASS (rk_stage_parent_class)->finalize (object);
}

static void
rk_stage_class_init (RkStageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = rk_stage_finalize;
  changed_signal = g_signal_new ("changed", RK_TYPE_STAGE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
rk_stage_init (RkStage *self)
{
  self->cancellable = g_cancellable_new ();
  self->narration =
      g_strdup (_ ("This is a rehearsal, with a stand-in agent and none of your sessions."));
}

RkStage *
rk_stage_begin (const RkAgent *agent)
{
  RkStage *self = g_object_new (RK_TYPE_STAGE, NULL);

  self->agent = agent;
  self->is_playing = TRUE;
  g_application_hold (g_application_get_default ());
  run (self, prepare_thread, prepared_cb);
  return self;
}

void
rk_stage_end (RkStage *self)
{
  g_cancellable_cancel (self->cancellable);
  if (!self->is_playing)
    g_idle_add_once (clear_up_cb, self);
}

RkModel *
rk_stage_get_model (RkStage *self)
{
  return self->model;
}

const char *
rk_stage_get_narration (RkStage *self)
{
  return self->narration;
}
