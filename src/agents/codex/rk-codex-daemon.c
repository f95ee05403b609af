#include "agents/codex/rk-codex-private.h"

#include "agents/rk-line-file.h"
#include "agents/rk-socket.h"
#include "platform/rk-path.h"

/* No command of Codex's stops a turn that another began, so this speaks to the daemon's socket.
 * That takes WebSocket frames, and libsoup is too slow to load for a program that hooks run. */

#define TIMEOUT_SECONDS 10
#define MOST_BYTES_READ ((gsize) 1024 * 1024)

#define UPGRADE                                                                                    \
  "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"             \
  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: UmVraW5kbGUncyBub25jZQ==\r\n\r\n"
#define INTERRUPT_ID "\"id\":\"turn/interrupt\""

/* RFC 6455, section 5.2. */
#define WHOLE_TEXT 0x81
#define MASKED 0x80
#define LENGTH_FOLLOWS 126

/* A mask of zeroes leaves the text as it is. */
static void
add_frame (GString *frames, const char *text)
{
  gsize length = strlen (text);

  g_string_append_printf (frames, "%c%c", WHOLE_TEXT, MASKED | (int) MIN (length, LENGTH_FOLLOWS));
  if (length >= LENGTH_FOLLOWS)
    g_string_append_len (frames, (char[]){ (char) (length >> 8), (char) length }, 2);
  g_string_append_len (frames, (char[4]){ 0 }, 4);
  g_string_append (frames, text);
}

/* Sends @bytes, and reads until @awaited has come. */
static gboolean
exchange (GIOStream *connection, const char *bytes, gsize length, const char *awaited)
{
  g_autoptr (GString) answer = g_string_new (NULL);
  char block[4096];

  if (!g_output_stream_write_all (g_io_stream_get_output_stream (connection), bytes, length, NULL,
                                  NULL, NULL))
    return FALSE;
  while (!rk_line_contains (answer->str, answer->len, awaited))
    {
      gssize n_read = g_input_stream_read (g_io_stream_get_input_stream (connection), block,
                                           sizeof block, NULL, NULL);

      if (n_read <= 0 || answer->len > MOST_BYTES_READ)
        return FALSE;
      g_string_append_len (answer, block, n_read);
    }
  return TRUE;
}

void
rk_codex_interrupt (const RkAccount *account, const RkSession *session, const char *turn)
{
  g_autofree char *link =
      g_build_filename (account->folder, "app-server-control", "app-server-control.sock", NULL);
  /* The link's own path may be too long for a socket's. */
  g_autofree char *path = rk_path_resolve (link);
  g_autoptr (GSocketConnection) connection =
      g_uuid_string_is_valid (turn)
          ? rk_socket_connect (path, session->client.pid, TIMEOUT_SECONDS, NULL)
          : NULL;
  g_auto (GStrv) greeting = g_strsplit (RK_CODEX_GREETING, "\n", -1);
  g_autofree char *request = g_strdup_printf (
      "{" INTERRUPT_ID
      ",\"method\":\"turn/interrupt\",\"params\":{\"threadId\":\"%s\",\"turnId\":\"%s\"}}",
      session->id, turn);
  g_autoptr (GString) frames = g_string_new (NULL);

  for (char **line = greeting; **line != '\0'; line++)
    add_frame (frames, *line);
  add_frame (frames, request);
  /* It hangs up on frames that come before its answer to the upgrade. */
  if (connection != NULL
      && exchange (G_IO_STREAM (connection), UPGRADE, strlen (UPGRADE), "\r\n\r\n"))
    exchange (G_IO_STREAM (connection), frames->str, frames->len, INTERRUPT_ID);
}
