#include "agents/claude/rk-claude-private.h"

#include "core/rk-error.h"
#include "core/rk-text.h"
#include "platform/rk-process.h"
#include "platform/rk-wsl.h"

#include <glib/gi18n.h>

#define REREADS 5
#define REREAD_PAUSE (10 * G_TIME_SPAN_MILLISECOND)
#define INBOX_TIMEOUT_SECONDS 10

typedef enum
{
  GONE,
  ALIVE,
  OUT_OF_SIGHT,
} Presence;

static int
get_pid (JsonObject *entry)
{
  return (int) CLAMP (rk_json_number (entry, "pid"), 0, G_MAXINT);
}

static Presence
find_presence (JsonObject *entry)
{
  g_autofree char *identity = rk_process_get_identity (get_pid (entry));
  const char *recorded = rk_json_string (entry, "procStart");
  const char *domain = rk_json_string (entry, "pidDomain");

  if (g_strcmp0 (identity, RK_UNKNOWN_IDENTITY) == 0)
    return OUT_OF_SIGHT;
  if (identity != NULL && (recorded == NULL || g_str_equal (recorded, identity)))
    return ALIVE;
  /* One in a container that shares the folder cannot be seen from here. */
  return domain != NULL && !rk_process_shares_domain (domain) ? OUT_OF_SIGHT : GONE;
}

/* An entry with no session stands for a live process that could have any session open. */
static JsonObject *
read_entry (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (JsonObject) entry = rk_json_load (path);
  g_autofree char *identity = NULL;

  /* The pids inside WSL mean nothing here, and without one a client's state is unknown. */
  if (rk_wsl_holds (folder))
    {
      JsonObject *unseen = json_object_new ();

      json_object_set_string_member (unseen, "sessionId", rk_json_string (entry, "sessionId"));
      return unseen;
    }

  if (entry == NULL)
    identity = rk_process_get_identity ((int) g_ascii_strtoll (name, NULL, 10));
  for (int i = 0; entry == NULL && identity != NULL && i < REREADS; i++)
    {
      g_usleep (REREAD_PAUSE);
      entry = rk_json_load (path);
    }

  if (entry == NULL)
    return identity != NULL && g_file_test (path, G_FILE_TEST_EXISTS) ? json_object_new () : NULL;
  return find_presence (entry) != GONE ? g_steal_pointer (&entry) : NULL;
}

static RkClientState
read_state (JsonObject *entry, const RkSession *session)
{
  if (rk_json_string (entry, "sessionId") == NULL || find_presence (entry) == OUT_OF_SIGHT)
    return RK_CLIENT_UNKNOWN;
  if (rk_json_is (entry, "entrypoint", "sdk-cli"))
    return RK_CLIENT_BATCH;
  if (rk_json_is (entry, "status", "idle"))
    return RK_CLIENT_IDLE;
  if (rk_json_is (entry, "status", "busy"))
    return RK_CLIENT_BUSY;
  if (rk_json_is (entry, "status", "shell"))
    return RK_CLIENT_SHELL;
  if (!rk_json_is (entry, "status", "waiting"))
    return RK_CLIENT_UNKNOWN;
  return rk_json_is (entry, "waitingFor", "dialog open") && rk_session_is_stopped (session)
             ? RK_CLIENT_LIMIT_MENU
             : RK_CLIENT_ASKING;
}

static gboolean
was_open_at (JsonObject *entry, RkTime time)
{
  return rk_json_number (entry, "startedAt") / 1000 <= (double) time;
}

/* The user may have declined a key in the client's environment. Only a limit that this very client
 * has met shows that: opening the session again with a key is a usual way past one. */
static gboolean
may_bill_key (JsonObject *entry, const RkSession *session)
{
  return !(rk_session_shows_subscription (session) && was_open_at (entry, session->limit.seen_at))
         && rk_process_has_any_variable (get_pid (entry), rk_claude_billing_variables);
}

/* The widest mode in which the client takes messages, or NULL if it takes none. Its mode of the
 * moment is not known: a switch shows in the transcript only with the next prompt. */
static const char *
find_widest_mode (const RkAccount *account, const RkSession *session)
{
  const char *folder = session->folder != NULL ? session->folder : account->folder;
  g_autofree char *user = g_build_filename (account->folder, "settings.json", NULL);
  g_autofree char *shared = g_build_filename (folder, ".claude", "settings.json", NULL);
  g_autofree char *local = g_build_filename (folder, ".claude", "settings.local.json", NULL);
  const char *paths[] = { user, shared, local };
  gboolean accepts = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autoptr (JsonObject) settings = rk_json_load (paths[i]);
      const char *inbound = rk_json_string (settings, "crossSessionInbound");

      if (inbound != NULL && !g_str_equal (inbound, "accept"))
        return NULL;
      accepts |= inbound != NULL && paths[i] == user;
    }
  if (accepts)
    return "bypassPermissions";
  return g_str_equal (session->mode, "bypassPermissions") ? NULL : "auto";
}

GPtrArray *
rk_claude_list_clients (const RkAccount *account)
{
  g_autofree char *folder = g_build_filename (account->folder, "sessions", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) registry = g_dir_open (folder, 0, &error);
  GPtrArray *entries = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);

  if (registry == NULL && !g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    g_ptr_array_add (entries, json_object_new ());
  for (const char *name; registry != NULL && (name = g_dir_read_name (registry)) != NULL;)
    {
      JsonObject *entry = g_str_has_suffix (name, ".json") ? read_entry (folder, name) : NULL;

      if (entry != NULL)
        g_ptr_array_add (entries, entry);
    }
  return entries;
}

void
rk_claude_find_client (const RkAccount *account, GPtrArray *clients, RkSession *session)
{
  RkClient *client = &session->client;
  JsonObject *own = NULL;
  const char *inbox;

  for (guint i = 0; i < clients->len; i++)
    {
      const char *id = rk_json_string (clients->pdata[i], "sessionId");

      if (id != NULL && !g_str_equal (id, session->id))
        continue;
      /* With two clients, whatever one of them is told would fork the other. */
      client->state = own == NULL ? read_state (clients->pdata[i], session) : RK_CLIENT_UNKNOWN;
      own = clients->pdata[i];
    }

  /* A wait dies with the client that began it. */
  if (own == NULL || !rk_session_is_stopped (session) || client->state == RK_CLIENT_LIMIT_MENU
      || !was_open_at (own, client->armed_at))
    client->armed_at = 0;
  if (own == NULL || client->state == RK_CLIENT_UNKNOWN)
    return;

  client->pid = get_pid (own);
  client->identity = rk_process_get_identity (client->pid);
  client->is_terminal =
      rk_json_is (own, "entrypoint", "cli") && rk_json_string (own, "procStart") != NULL;
  client->bills_key = may_bill_key (own, session);
  client->widest_mode = find_widest_mode (account, session);
  inbox = rk_json_string (own, "messagingSocketPath");
  /* On Windows it is a pipe, which takes messages only with a key that is the client's own. */
  if (client->widest_mode != NULL && inbox != NULL && *inbox == '/'
      && g_file_test (inbox, G_FILE_TEST_EXISTS))
    client->inbox = g_strdup (inbox);
}

gboolean
rk_claude_hand_over (const RkProgram *program, const RkSession *session, const char *prompt,
                     GError **error)
{
  const RkClient *client = &session->client;
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (client->inbox);
  g_autoptr (GSocketClient) connector = g_object_new (
      G_TYPE_SOCKET_CLIENT, "timeout", INBOX_TIMEOUT_SECONDS, "enable-proxy", FALSE, NULL);
  g_autoptr (GSocketConnection) connection =
      g_socket_client_connect (connector, G_SOCKET_CONNECTABLE (address), NULL, error);
  g_autofree char *quoted = rk_json_quote (prompt);
  g_autofree char *line = g_strdup_printf (
      "{\"type\":\"user\",\"message\":{\"role\":\"user\",\"content\":%s}}\n", quoted);
  GSocket *socket;
  int pid;
  char end;

  if (connection == NULL)
    return FALSE;

  socket = g_socket_connection_get_socket (connection);
  pid = rk_process_get_peer (socket);
  if (pid > 0 && pid != client->pid)
    return rk_fail (error, _ ("Another process listens on the session’s socket."));
  if (!g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (connection)), line,
                                  strlen (line), NULL, NULL, error))
    return FALSE;

  /* The client checks who we are, so stay until it hangs up. */
  g_socket_set_timeout (socket, 1);
  g_socket_shutdown (socket, FALSE, TRUE, NULL);
  g_socket_receive (socket, &end, 1, NULL, NULL);
  return TRUE;
}
