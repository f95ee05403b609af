#include "gui/rk-hook-actions.h"

#include "core/rk-text.h"
#include "gui/rk-compat.h"

#include <glib/gi18n.h>

#define KEY "rk-hook-actions"

/* In the order of their names. */
typedef enum
{
  DEED_SURVEY,
  DEED_INSTALL,
  DEED_REPLACE_SKILL,
  DEED_TRUST,
  DEED_REMOVE,
  DEED_TAP,
  DEED_UNTAP,
} Deed;

static const char *const deed_names[] = { "survey", "install", "replace-skill", "trust",
                                          "remove", "tap",     "untap",         NULL };

typedef struct
{
  RkModel *model;
  RkHookNewsFunc func;
  gboolean is_installing;
} Actions;

typedef struct
{
  Deed deed;
  char *account;
  GPtrArray *served; /* the surveys of the accounts that it was done to */
  RkHookNews news;
} Round;

static void
free_actions (gpointer data)
{
  g_object_unref (((Actions *) data)->model);
  g_free (data);
}

static void
free_round (gpointer data)
{
  Round *round = data;

  g_free (round->account);
  g_ptr_array_unref (round->served);
  g_ptr_array_unref (round->news.surveys);
  g_free (round->news.changes);
  g_free (round->news.failures);
  g_free (round);
}

static gboolean
carry_out (RkEngine *engine, const RkAccount *account, Deed deed, GPtrArray *report, GError **error)
{
  switch (deed)
    {
    case DEED_INSTALL:
      return rk_install_add (engine, account, RK_CONSENT_NONE, report, error);
    case DEED_REPLACE_SKILL:
      return rk_install_add (engine, account, RK_CONSENT_REPLACE_SKILL, report, error);
    case DEED_TRUST:
      return rk_install_add (engine, account, RK_CONSENT_TRUST, report, error);
    case DEED_REMOVE:
      return rk_install_remove (engine, account, report, error);
    case DEED_TAP:
    case DEED_UNTAP:
      return rk_install_set_tap (engine, account, deed == DEED_TAP, report, error);
    case DEED_SURVEY:
    default:
      return TRUE;
    }
}

static void
serve (RkEngine *engine, const RkAccount *account, Round *round)
{
  g_autoptr (GPtrArray) report = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) failure = NULL;
  gboolean is_meant = *round->account != '\0' ? g_str_equal (round->account, account->name)
                                              : account->problem != RK_REASON_NO_CLI;
  gboolean is_served = is_meant && carry_out (engine, account, round->deed, report, &failure);
  RkSurvey *survey = rk_install_survey (engine, account);

  g_ptr_array_add (round->news.surveys, survey);
  if (is_served)
    g_ptr_array_add (round->served, survey);
  for (guint i = 0; i < report->len; i++)
    rk_text_add_items (&round->news.changes, report->pdata[i], "\n");
  if (failure != NULL)
    rk_text_add_items (&round->news.failures, failure->message, "\n");
}

static gboolean
round_work (RkEngine *engine, gpointer round, GError **error)
{
  g_autoptr (RkState) state = rk_engine_load (engine, error);

  for (guint i = 0; state != NULL && i < state->accounts->len; i++)
    serve (engine, state->accounts->pdata[i], round);
  return state != NULL;
}

static void
ask_for_consent (GtkWidget *widget, const RkSurvey *survey)
{
  if (survey->skill_terms != NULL)
    rk_compat_ask (widget, _ ("Replace the Skill?"), survey->skill_terms,
                   (RkAnswer[]){ { _ ("_Keep") },
                                 { _ ("_Replace"), "hooks.replace-skill",
                                   g_variant_new_string (survey->account) },
                                 { 0 } });
  if (survey->trust_terms != NULL)
    rk_compat_ask (
        widget, _ ("Trust the Hooks?"), survey->trust_terms,
        (RkAnswer[]){ { _ ("_Not Now") },
                      { _ ("_Trust"), "hooks.trust", g_variant_new_string (survey->account) },
                      { 0 } });
}

static void
round_done (gpointer widget, gpointer data, const GError *error)
{
  Actions *actions = g_object_get_data (widget, KEY);
  GtkRoot *root = gtk_widget_get_root (widget);
  Round *round = data;

  actions->is_installing &= round->deed != DEED_INSTALL;
  if (error != NULL)
    rk_text_set (&round->news.failures, error->message);
  actions->func (widget, &round->news);
  if (root == NULL || !gtk_widget_get_visible (GTK_WIDGET (root)))
    return;
  for (guint i = 0; round->deed == DEED_INSTALL && i < round->served->len; i++)
    ask_for_consent (widget, round->served->pdata[i]);
}

static void
activate_cb (GSimpleAction *action, GVariant *account, gpointer widget)
{
  static const RkOperation operation = { round_work, round_done, free_round, .keeps_order = TRUE };
  Actions *actions = g_object_get_data (widget, KEY);
  Deed deed = rk_text_index (deed_names, g_action_get_name (G_ACTION (action)));
  Round *round;

  /* A double click must not ask twice. */
  if (deed == DEED_INSTALL && actions->is_installing)
    return;
  actions->is_installing |= deed == DEED_INSTALL;
  round = g_new0 (Round, 1);
  round->deed = deed;
  round->account = g_variant_dup_string (account, NULL);
  round->served = g_ptr_array_new ();
  round->news.surveys = g_ptr_array_new_with_free_func ((GDestroyNotify) rk_survey_free);
  rk_model_run (actions->model, &operation, widget, round);
}

void
rk_hook_actions_add (gpointer widget, RkModel *model, RkHookNewsFunc func)
{
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  Actions actions = { g_object_ref (model), func };

  for (const char *const *name = deed_names; *name != NULL; name++)
    g_action_map_add_action_entries (G_ACTION_MAP (group),
                                     &(GActionEntry){ *name, activate_cb, "s" }, 1, widget);
  g_object_set_data_full (widget, KEY, g_memdup2 (&actions, sizeof actions), free_actions);
  gtk_widget_insert_action_group (widget, "hooks", G_ACTION_GROUP (group));
}
