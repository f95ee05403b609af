#pragma once

#include "agents/rk-json.h"
#include "agents/rk-program.h"

/* Codex calls a session a thread, and its transcript a rollout. */

/* A record's types come before its text, which can be long, and so lie within this many bytes. */
#define RK_CODEX_TYPES_END 400
/* Every command that a thread runs has this set to the thread's id. */
#define RK_CODEX_THREAD_VARIABLE "CODEX_THREAD_ID"
#define RK_CODEX_LOCKS_FOLDER "thread-writer-locks"
#define RK_CODEX_OWN_PROVIDER "openai"

/* rk-codex-quota.c */

/* Adds the windows and credits of one limit, as the app server or any version's rollout gives it.
 */
void rk_codex_take_snapshot (JsonObject *snapshot, RkTime seen_at, RkQuota *quota);
/* The same for a rollout's RK_CODEX_QUOTA record, which may be NULL. */
void rk_codex_take_quota (JsonObject *record, RkQuota *quota);
/* Adds what a rollout has last recorded, if that was at @since or later. */
void rk_codex_read_last_quota (const char *path, RkTime since, gboolean with_models,
                               RkQuota *quota);
/* The same of all rollouts, the latest figure winning. Models' own limits are left out. */
void rk_codex_read_recent_quota (const char *home, RkTime since, RkQuota *quota);

/* rk-codex-record.c */

typedef enum
{
  RK_CODEX_OTHER,
  RK_CODEX_SETTINGS,
  RK_CODEX_QUOTA,
  RK_CODEX_TURN_START,
  RK_CODEX_TOOL_ITEM, /* may come after its turn has ended */
  RK_CODEX_TOOL_OUTPUT,
  /* The rest say where the turn stands. */
  RK_CODEX_PROMPT,
  RK_CODEX_TOOL_CALL,
  RK_CODEX_MESSAGE,
  RK_CODEX_TURN_END,
  RK_CODEX_TURN_ERROR,
  RK_CODEX_INTERRUPT,
} RkCodexKind;

/* Returns NULL for a line that cannot be of any kind but RK_CODEX_OTHER. */
JsonObject *rk_codex_parse (const char *line, gsize length);
RkCodexKind rk_codex_classify (JsonObject *record);
RkTime rk_codex_get_time (JsonObject *record);
/* Of a prompt, a message or an error. */
char *rk_codex_get_text (JsonObject *record);
/* Of an error. @quota is the turn's last RK_CODEX_QUOTA record, or NULL. */
RkLimit rk_codex_get_limit (JsonObject *record, JsonObject *quota);

/* rk-codex-files.c */

/* The RkTranscripts of the threads whose ids start with @prefix: the current file of each. */
GArray *rk_codex_find_rollouts (const char *home, const char *prefix, RkTime since);
/* The same, with the files that rewound threads have left behind. */
GArray *rk_codex_find_all_rollouts (const char *home, const char *prefix, RkTime since);
char *rk_codex_find_rollout (const char *home, const char *id);
char *rk_codex_get_id (const char *path);
gboolean rk_codex_is_archived (const char *home, const char *path);
GStrv rk_codex_list_session_folders (const RkAccount *account);
/* A map from threads' ids to their names, with at least those that start with @prefix. */
GHashTable *rk_codex_load_names (const char *home, const char *prefix);

/* rk-codex-rollout.c */

/* What a rollout says of the client that it may be open in. */
typedef struct
{
  gint64 last_turn_at; /* in microseconds */
  RkTime starting_at;  /* of a later turn whose prompt is not on record yet, or 0 */
  gboolean is_interrupted;
  gboolean has_other_provider;
} RkCodexClues;

gint64 rk_codex_to_microseconds (GDateTime *time);
/* Returns NULL for a sub-agent's, and for one in which nothing has been said. */
RkSession *rk_codex_read_rollout (const char *path, RkCodexClues *clues);
/* The thread's latest settings, or NULL. */
JsonObject *rk_codex_read_settings (const char *path);

/* rk-codex-sandbox.c */

const char *rk_codex_get_mode (JsonObject *settings);
/* Options for @mode, and for the details of the thread's sandbox if @mode is its own. */
void rk_codex_add_sandbox (GStrvBuilder *call, const char *mode, JsonObject *settings);
/* Sets a key of the configuration for one call. */
void rk_codex_add_config (GStrvBuilder *call, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* rk-codex-tally.c */

GArray *rk_codex_list_events (const RkAccount *account, RkDigests *digests, RkTime since);

/* rk-codex-trace.c */

typedef struct RkCodexTrace RkCodexTrace;

RkCodexTrace *rk_codex_trace_new (const char *prompt, RkOutcome *outcome);
void rk_codex_trace_free (RkCodexTrace *trace);
/* Returns FALSE once the records are about somebody else's prompt. */
gboolean rk_codex_trace_take (RkCodexTrace *trace, JsonObject *record);
void rk_codex_trace (const char *transcript, gint64 offset, const char *prompt, RkOutcome *outcome);

/* rk-codex-server.c */

typedef struct
{
  const char *method;
  const char *params; /* as JSON */
} RkCodexQuestion;

#define RK_CODEX_ASK_QUOTA                                                                         \
  ((RkCodexQuestion){ "account/rateLimits/read", "{\"excludeResetCreditDetails\":true}" })
#define RK_CODEX_END ((RkCodexQuestion){ 0 })

/* Puts the questions to an app server of our own, started with @config if that is given. Returns
 * each answer under its method's name, with "result" or "error" in it. What went wrong if one is
 * missing is in "failure". */
JsonObject *rk_codex_ask (const RkProgram *program, const char *folder, const char *config,
                          const RkCodexQuestion *questions);
/* The same for RK_CODEX_ASK_QUOTA alone. */
JsonObject *rk_codex_ask_quota (const RkProgram *program, const char *folder);
/* What the answer to hooks/list has, or NULL. */
JsonArray *rk_codex_get_hooks (JsonObject *answers);
char *rk_codex_compose_interrupt (const RkAccount *account, const char *session, const char *turn,
                                  char **socket);

/* rk-codex-inspect.c */

void rk_codex_inspect (const RkProgram *program, const char *folder, gboolean with_quota,
                       RkInspection *inspection);
/* Returns FALSE if @answers have no reading. A window that is not open still has a reset here. */
gboolean rk_codex_take_reading (JsonObject *answers, RkQuota *quota);
/* Reads quota again a moment after @quota was read. Returns whether its five-hour reset stood. */
gboolean rk_codex_is_reset_fixed (const RkProgram *program, const char *folder,
                                  const RkQuota *quota);

/* rk-codex-clients.c */

void rk_codex_find_client (const char *home, const RkCodexClues *clues, RkSession *session);
gboolean rk_codex_hand_over (const RkProgram *program, const RkSession *session, const char *prompt,
                             GError **error);
gboolean rk_codex_take_back (const RkProgram *program, const char *session, const char *prompt);

/* rk-codex-follow.c: reads a run's rollout as it grows, since its output has no quota and no codes.
 */

typedef struct RkCodexFollower RkCodexFollower;

RkCodexFollower *rk_codex_follower_new (const RkProgram *program, const RkRun *run,
                                        RkOutcome *outcome);
void rk_codex_follower_free (RkCodexFollower *follower);
/* Returns FALSE once the run's on_quota has. */
gboolean rk_codex_follow (RkCodexFollower *follower);

/* rk-codex-gate.c */

/* Takes a last reading before a run that has a ceiling, and adds the hook that holds its requests
 * there. Returns FALSE if it must not start. */
gboolean rk_codex_begin_guard (const RkProgram *program, const RkRun *run, GStrvBuilder *call,
                               double *balance);
/* Reports where the run has left the quota, and whether the balance of credits has fallen. */
void rk_codex_end_guard (const RkProgram *program, const RkRun *run, double balance);
int rk_codex_gate (const char *const *arguments);

/* rk-codex-run.c */

GStrvBuilder *rk_codex_begin_exec (const RkProgram *program);
/* Ends @call, and runs it. Returns FALSE if the program refused the call itself. */
gboolean rk_codex_exec (const RkProgram *program, GStrvBuilder *call, const RkRun *run,
                        RkOutcome *outcome);
void rk_codex_run (const RkProgram *program, const RkRun *run, RkOutcome *outcome);
GStrv rk_codex_get_interactive_command (const RkProgram *program, const RkRun *run);

/* rk-codex-ping.c */

void rk_codex_ping (const RkProgram *program, const RkRun *run, RkOutcome *outcome);

/* rk-codex-setup.c */

extern const RkSetup rk_codex_setup;

/* rk-codex-stand-in.c */

int rk_codex_stand_in (const char *const *arguments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkCodexTrace, rk_codex_trace_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkCodexFollower, rk_codex_follower_free)
