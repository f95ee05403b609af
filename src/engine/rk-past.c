#include "engine/rk-past.h"

#include "agents/rk-agent.h"
#include "core/rk-events.h"
#include "engine/rk-index.h"

/* Where the first windows lie depends on the use before them. */
#define RUN_UP RK_DAY

static void
add_readings (GArray *events, const GArray *readings)
{
  for (guint i = 0; i < readings->len; i++)
    {
      RkPastEvent event = rk_event_from_window (&g_array_index (readings, RkWindow, i));

      g_array_append_val (events, event);
    }
}

static void
drop_inferred_windows (RkHistory *history)
{
  for (guint i = history->windows->len; i-- > 0;)
    if (g_array_index (history->windows, RkPastWindow, i).is_inferred)
      g_array_remove_index (history->windows, i);
}

RkHistory *
rk_past_load (RkEngine *engine, const RkState *state, const RkAccount *account, GError **error)
{
  const RkAgent *agent = rk_agent_of (account);
  RkTime from = state->now - RK_HISTORY_LENGTH;
  g_autoptr (GArray) readings =
      rk_store_load_readings (engine->store, account->name, from - RUN_UP);
  g_autoptr (GArray) runs =
      rk_store_load_runs (engine->store, account->name, from - RUN_UP, state->now, error);
  g_autoptr (RkIndex) index = NULL;
  g_autoptr (GArray) events = NULL;
  RkHistory *history;

  if (runs == NULL)
    return NULL;
  index = rk_index_open (engine, state, account, RK_INDEX_USE, from - RUN_UP);
  events = agent->list_events (account, rk_index_get_digests (index), from - RUN_UP);
  g_clear_pointer (&index, rk_index_close);
  add_readings (events, readings);
  history = rk_events_to_history (events, runs, agent->rounds_windows, from, state->now);
  if (rk_quota_lacks_five_hours (&account->quota))
    drop_inferred_windows (history);
  return history;
}
