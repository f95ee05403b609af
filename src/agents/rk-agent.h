#pragma once

#include "agents/rk-digests.h"
#include "core/rk-account.h"
#include "core/rk-session.h"
#include "core/rk-settings.h"

#define RK_ERROR_COLUMNS 500

typedef struct RkAgent RkAgent;
typedef struct RkSetup RkSetup;

/* An agent's program, ready to be run for one account. */
typedef struct
{
  const RkAgent *agent;
  char *config_folder;
  GStrv command; /* what every call starts with */
  GStrv environment;
} RkProgram;

typedef enum
{
  RK_LOGIN_UNKNOWN, /* The program gave no usable answer. */
  RK_LOGIN_SUBSCRIPTION,
  RK_LOGIN_NONE,
  RK_LOGIN_KEY,
} RkLogin;

/* What an agent says of itself, with no model request. */
typedef struct
{
  RkLogin login;
  char *detail; /* what bills a key, or why there was no answer */
  char *version;
  char *subscription;
  RkLook look;
  /* When the look failed, what transcripts last recorded. Its credits may be known even then. */
  RkQuota quota;
  char *spend_cap; /* what holds up all use, if it is no window */
} RkInspection;

typedef enum
{
  RK_ENDING_CUT_OFF, /* or not over yet */
  RK_ENDING_FINISHED,
  RK_ENDING_LIMIT,
  RK_ENDING_USER, /* The user interrupted it, or moved on to another prompt. */
  RK_ENDING_NO_SESSION,
  RK_ENDING_ERROR,
} RkEnding;

/* What came of a prompt, from the agent's output or from its transcript. */
typedef struct
{
  RkEnding ending;
  RkLimit limit;
  gboolean recorded;  /* The prompt is in the transcript. */
  gboolean has_begun; /* A request may have gone out, whatever the transcript shows. */
  gboolean replied;   /* The model gave a real reply. */
  gboolean prompted;  /* A person or a script sent another prompt. */
  gboolean timed_out;
  gboolean has_background_work; /* that was still going on when the run was stopped */
  gint64 length;                /* of the transcript */
  char *session;                /* the id of a new one, if the agent chose its own */
  char *prompt;                 /* the last that a person sent, if no prompt is being traced */
  char *turn;                   /* the id of the prompt's turn, if a headless call began that */
  char *reply;
  char *activity;
  char *denied;
  char *files; /* that its tools changed, one a line */
  char *error;
} RkOutcome;

typedef struct
{
  const char *session;    /* NULL for a ping */
  const RkSession *known; /* as last read, or NULL for a new one */
  const char *folder;
  const char *model;
  const char *effort;
  const char *mode;
  const char *prompt;
  int timeout_seconds;
  int ceiling; /* the percentage at which on_quota will stop it to save credits, or 0 */

  /* Either may return FALSE to stop the run. on_quota must not dawdle: money may be at stake. */
  gboolean (*on_quota) (const RkQuota *report, gboolean is_billed, gpointer data);
  GSourceFunc on_pulse;
  gpointer data;
} RkRun;

/* All that Rekindle knows of one vendor's CLI. Agents return what they read, and store nothing. */
struct RkAgent
{
  const char *name; /* also that of its program */
  const char *title;
  const char *folder_variable;
  const char *home_folder;
  const char *const *folder_marks; /* files that tell its config folder from another agent's */
  const char *token_variable;      /* holds a subscription's login in the environment, or NULL */
  const char *session_variable;    /* marks the commands that a shared server runs for a session */
  char command_sigil;              /* starts a command in its chat */
  const char *command_event;       /* the hook that hears of such a prompt */
  gboolean echoes_blocked_prompts; /* unless the hook says otherwise */
  const char *login_arguments;
  const char *install_command;
  const char *tested_version;
  gboolean records_first;          /* No request goes out before its prompt is in the transcript. */
  gboolean rounds_windows;         /* Its service starts a window at the last ten-minute mark. */
  const char *const *modes;        /* permission modes, narrowest first */
  const char *const *mode_aliases; /* pairs of another name and the mode, or NULL */
  RkSetting mode_setting;          /* the mode of new sessions */
  const char *const *kept_variables; /* of the user's shell, for runs that a scheduler starts */

  /* Takes @environment, and returns it with nothing that could bill a key or mislead a run. */
  GStrv (*clean_environment) (GStrv environment, const RkAccount *account);
  const char *(*get_service_url) (char **environment);

  /* The sessions written to since @since whose ids start with @prefix. @digests may be NULL. */
  GPtrArray *(*list_sessions) (const RkAccount *account, RkDigests *digests, const char *prefix,
                               RkTime since);
  /* @transcript is where it was last seen, or NULL. Returns NULL if it is nowhere. */
  RkSession *(*read_session) (const RkAccount *account, const char *id, const char *transcript);
  /* The folders in which a change shows that a session has appeared, stopped, opened or closed.
   * All of them exist. A change in one can also change the list. */
  GStrv (*list_session_folders) (const RkAccount *account);
  /* The RkPastEvents from @since on, of all sessions and their sub-agents, in no order. */
  GArray *(*list_events) (const RkAccount *account, RkDigests *digests, RkTime since);
  /* Adds the quota that the transcript last recorded. NULL if transcripts record none. */
  void (*read_quota) (const char *transcript, RkQuota *quota);
  /* What the transcript shows past @offset: of @prompt if that is given, or else of anyone. */
  void (*trace) (const char *transcript, gint64 offset, const char *prompt, RkOutcome *outcome);

  void (*inspect) (const RkProgram *program, const char *folder, gboolean with_quota,
                   RkInspection *inspection);
  /* Keeps @outcome current while it runs, for on_pulse to read. */
  void (*run) (const RkProgram *program, const RkRun *run, RkOutcome *outcome);
  /* Fails only if the client cannot have got the prompt. */
  gboolean (*hand_over) (const RkProgram *program, const RkSession *session, const char *prompt,
                         GError **error);
  /* Returns TRUE if a prompt that was handed over had not been taken up, and now never will be.
   * NULL if the agent has no way to. */
  gboolean (*take_back) (const RkProgram *program, const char *session, const char *prompt);
  /* The messages, one to a line, that stop @turn and no other in the shared server, which takes
   * them by WebSocket at @socket. NULL if the agent has no such server. */
  char *(*compose_interrupt) (const RkAccount *account, const char *session, const char *turn,
                              char **socket);
  /* The command that opens the session for a person. */
  GStrv (*get_interactive_command) (const RkProgram *program, const RkRun *run);

  /* The main() of a make-believe of the program, for rehearsals. */
  int (*stand_in) (const char *const *arguments);
  /* The main() of a hook that holds a run's next request at its ceiling, or NULL. */
  int (*gate) (const char *const *arguments);

  const RkSetup *setup;
};

/* Every agent, and then NULL. */
extern const RkAgent *const rk_agents[];

const RkAgent *rk_agent_find (const char *name, GError **error);
const RkAgent *rk_agent_of (const RkAccount *account);
/* The config folder that the agent would use in this process's environment. */
char *rk_agent_get_default_folder (const RkAgent *agent, gboolean *is_home);
/* Makes a session that was just read one of @account's. */
void rk_agent_adopt_session (const RkAccount *account, RkSession *session);
char *rk_agent_get_login_command (const RkAccount *account);
const char *rk_agent_parse_mode (const RkAgent *agent, const char *typed, GError **error);
/* An unknown @mode counts as wider than any other. */
gboolean rk_agent_is_wider (const RkAgent *agent, const char *mode, const char *than);

void rk_inspection_clear (RkInspection *inspection);
void rk_outcome_clear (RkOutcome *outcome);
/* Adds to a comma-separated list of tools those of @tools that it lacks. */
void rk_tools_add (char **list, const char *tools);
void rk_outcome_add_file (RkOutcome *outcome, const char *path);
/* These two note a real reply, after which the turn goes on. @subject may be NULL. */
void rk_outcome_take_text (RkOutcome *outcome, const char *text);
void rk_outcome_take_call (RkOutcome *outcome, const char *tool, const char *subject);
/* Notes a request that failed. */
void rk_outcome_take_error (RkOutcome *outcome, RkLimit limit, const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkInspection, rk_inspection_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkOutcome, rk_outcome_clear)
