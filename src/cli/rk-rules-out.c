#include "cli/rk-rules-out.h"

#include "agents/rk-agent.h"
#include "cli/rk-print.h"
#include "cli/rk-reply.h"

#include <glib/gi18n.h>

static const RkStep *
find_next_ping (const RkView *view, const RkRule *rule)
{
  for (guint i = 0; i < view->plan->steps->len; i++)
    {
      const RkStep *step = &g_array_index (view->plan->steps, RkStep, i);

      if (step->rule != NULL && (rule == NULL || step->rule == rule))
        return step;
    }
  return NULL;
}

static const RkStep *
find_conflict (const RkView *view, const RkRule *rule)
{
  for (guint i = 0; i < view->plan->steps->len; i++)
    {
      const RkStep *step = &g_array_index (view->plan->steps, RkStep, i);

      if (step->rule == rule && step->conflict.rule != rule
          && (step->conflict.rule != NULL || step->conflict.job != NULL))
        return step;
    }
  return NULL;
}

static void
add_conflict (RkTextTable *table, const RkState *state, const RkStep *step)
{
  g_autofree char *conflict = rk_format_conflict (state, step);
  g_autofree char *cure = rk_format_conflict_cure (state, &step->conflict);

  rk_table_add_note (table, conflict);
  rk_table_add_note (table, cure);
}

static void
show_rule (RkCli *cli, RkTextTable *table, const RkView *view, const RkRule *rule)
{
  const RkStep *next = find_next_ping (view, rule);
  const RkStep *conflict = find_conflict (view, rule);
  g_autofree char *reset =
      cli->json != NULL ? rk_rule_format_reset (rule) : rk_clock_format (rule->minute);
  g_autofree char *id = g_strdup_printf ("%d", rule->id);
  g_autofree char *days = rk_days_format (rule->days);
  g_autofree char *ping = next != NULL ? rk_format_step_time (view->state, next) : NULL;
  g_auto (GStrv) names = rk_days_list (rule->days);

  if (cli->json == NULL)
    {
      rk_table_add_row (table, 5, id, view->state->accounts->len > 1 ? rule->account : NULL, days,
                        reset, ping);
      if (conflict != NULL)
        add_conflict (table, view->state, conflict);
      return;
    }
  rk_begin_object (cli->json, NULL);
  rk_put_text (cli->json, "id", id);
  rk_put_text (cli->json, "account", rule->account);
  rk_put_texts (cli->json, "days", names);
  rk_put_text (cli->json, "reset", reset);
  rk_put_time (cli->json, "next_at", next != NULL ? next->at : 0);
  rk_put_conflict (cli->json, conflict);
  json_builder_end_object (cli->json);
}

static void
show_skipped_days (RkCli *cli, const RkState *state)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  GDate today = rk_time_to_date (state->now, state->zone);
  g_autofree char *list = NULL;
  g_auto (GStrv) days = NULL;

  for (guint i = 0; i < state->skipped_days->len; i++)
    {
      g_autoptr (GDate) date = g_date_new_julian (g_array_index (state->skipped_days, guint32, i));
      g_autofree char *text = rk_date_format (date, cli->json != NULL ? "%F" : _ ("%a %-d %b"));

      if (g_date_compare (date, &today) >= 0)
        g_strv_builder_add (builder, text);
    }
  days = g_strv_builder_end (builder);
  list = g_strjoinv (", ", days);
  if (cli->json != NULL)
    rk_put_texts (cli->json, "skipped_days", days);
  else if (*days != NULL)
    rk_print (_ ("These days are skipped: %s."), list);
}

static gboolean
is_paused (const RkState *state)
{
  return state->paused_until > state->now && state->paused_until != RK_NEVER;
}

static void
show_table (RkCli *cli, const RkView *view, GPtrArray *accounts)
{
  g_autoptr (RkTextTable) table = rk_table_new ("");

  if (cli->json != NULL)
    rk_begin_array (cli->json, "rules");
  else if (view->state->rules->len == 0)
    rk_print ("%s", _ ("There are no rules. Try “rekindle preheat add mon-fri 11:00”."));
  else
    rk_table_add_header (table, 5, _ ("Rule"),
                         view->state->accounts->len > 1 ? _ ("Account") : NULL, _ ("Days"),
                         _ ("Reset"), _ ("Next ping"));

  for (guint i = 0; i < view->state->rules->len; i++)
    {
      const RkRule *rule = view->state->rules->pdata[i];

      if (g_ptr_array_find (accounts, rk_state_find_account (view->state, rule->account), NULL))
        show_rule (cli, table, view, rule);
    }
  if (cli->json != NULL)
    json_builder_end_array (cli->json);
  rk_table_print (table);
}

static void
foretell (RkCli *cli, const RkView *view, const RkRule *added)
{
  const RkRule *rule =
      added != NULL ? rk_state_find_rule (view->state, added->account, added->minute) : NULL;
  const RkStep *next = find_next_ping (view, rule);

  if (next != NULL)
    rk_reply_with_forecast (cli, view, next);
  if (rule != NULL && rule->minute % 10 != 0 && cli->json == NULL
      && rk_agent_of (rk_state_find_account (view->state, rule->account))->rounds_windows)
    rk_print ("%s", _ ("Claude seems to round a window down to ten minutes, so the reset may come "
                       "a little earlier."));
}

void
rk_rules_print_pause (const RkState *state)
{
  g_autofree char *until = rk_time_format_full (state->paused_until, state->now, state->zone);

  if (is_paused (state))
    rk_print (_ ("The rules are paused until %s."), until);
  else if (state->paused_until == RK_NEVER)
    rk_print ("%s", _ ("The rules are off. “rekindle preheat on” brings them back."));
}

gboolean
rk_rules_show (RkCli *cli, gboolean foretells, const RkRule *added, GError **error)
{
  g_autoptr (RkState) latest = rk_engine_load (cli->engine, error);
  RkTime start = latest != NULL && latest->paused_until != RK_NEVER
                     ? MAX (latest->now, latest->paused_until)
                     : 0;
  g_autoptr (RkView) view =
      latest != NULL ? rk_engine_view (cli->engine, 0, start + RK_WEEK + RK_DAY, error) : NULL;
  g_autoptr (GPtrArray) accounts =
      view != NULL ? rk_accounts_filter (view->state, &cli->choice, error) : NULL;

  if (accounts == NULL)
    return FALSE;
  show_table (cli, view, accounts);
  if (cli->json != NULL)
    {
      rk_put_flag (cli->json, "enabled", view->state->paused_until != RK_NEVER);
      rk_put_time (cli->json, "paused_until",
                   is_paused (view->state) ? view->state->paused_until : 0);
    }
  else
    rk_rules_print_pause (view->state);
  show_skipped_days (cli, view->state);
  if (foretells)
    foretell (cli, view, added);
  return TRUE;
}
