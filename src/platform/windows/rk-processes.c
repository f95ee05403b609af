/* Other processes. */

#include "platform/rk-process-family.h"

#include "platform/windows/rk-win32.h"

#include <shellapi.h>
#include <winternl.h>

#define TICKS_PER_MICROSECOND 10
#define MICROSECONDS_BEFORE_1970 G_GINT64_CONSTANT (11644473600000000)
#define FIRST_SNAPSHOT_SIZE (512 * 1024)
#define TOO_SMALL ((NTSTATUS) 0xC0000004)
#define LARGEST_ENVIRONMENT (4 * 1024 * 1024)

/* How a process's parameters begin. The headers stop one member short. */
typedef struct
{
  RTL_USER_PROCESS_PARAMETERS known;
  const void *environment;
} Parameters;

/* Unlike opening each process, this also shows those of an administrator. */
static SYSTEM_PROCESS_INFORMATION *
take_snapshot (void)
{
  void *snapshot = NULL;
  ULONG size = 0;
  NTSTATUS status;

  do
    {
      size = MAX (2 * size, FIRST_SNAPSHOT_SIZE);
      snapshot = g_realloc (snapshot, size);
      status = NtQuerySystemInformation (SystemProcessInformation, snapshot, size, NULL);
    }
  while (status == TOO_SMALL);
  if (status < 0)
    g_clear_pointer (&snapshot, g_free);
  return snapshot;
}

static SYSTEM_PROCESS_INFORMATION *
get_next (SYSTEM_PROCESS_INFORMATION *entry)
{
  return entry->NextEntryOffset != 0 ? (void *) ((char *) entry + entry->NextEntryOffset) : NULL;
}

/* In the ticks of a FILETIME. 0 if it has ended. */
static gint64
find_start (SYSTEM_PROCESS_INFORMATION *entry, HANDLE pid)
{
  while (entry != NULL && entry->UniqueProcessId != pid)
    entry = get_next (entry);
  return entry != NULL && entry->NumberOfThreads > 0 ? entry->CreateTime.QuadPart : 0;
}

static RkHandle
read_parameters (int pid, Parameters *parameters)
{
  g_auto (RkHandle) process = OpenProcess (PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, pid);
  PROCESS_BASIC_INFORMATION basics;
  PEB block;

  if (process == NULL
      || NtQueryInformationProcess (process, ProcessBasicInformation, &basics, sizeof basics, NULL)
             < 0
      || !ReadProcessMemory (process, basics.PebBaseAddress, &block, sizeof block, NULL)
      || !ReadProcessMemory (process, block.ProcessParameters, parameters, sizeof *parameters,
                             NULL))
    return NULL;
  return g_steal_pointer (&process);
}

/* It ends in two zeros, and is empty if it cannot be read. */
static wchar_t *
read_text (HANDLE process, const void *address, gsize size)
{
  wchar_t *text = g_malloc0 (size + 2 * sizeof (wchar_t));

  ReadProcessMemory (process, address, text, size, NULL);
  return text;
}

GArray *
rk_system_list_processes (void)
{
  g_autofree SYSTEM_PROCESS_INFORMATION *snapshot = take_snapshot ();
  GArray *processes = g_array_new (FALSE, FALSE, sizeof (RkProcess));

  for (SYSTEM_PROCESS_INFORMATION *entry = snapshot; entry != NULL; entry = get_next (entry))
    {
      gint64 start = find_start (entry, entry->UniqueProcessId);
      RkProcess process = { .pid = GPOINTER_TO_INT (entry->UniqueProcessId),
                            .started_at =
                                start / TICKS_PER_MICROSECOND - MICROSECONDS_BEFORE_1970 };

      if (start == 0 || process.pid == rk_process_get_pid ())
        continue;
      /* An orphan keeps its parent's pid, which a younger process may have been given since. */
      if (find_start (snapshot, entry->InheritedFromUniqueProcessId) <= start)
        process.parent = GPOINTER_TO_INT (entry->InheritedFromUniqueProcessId);
      g_snprintf (process.identity, sizeof process.identity, "%" G_GINT64_FORMAT, start);
      g_array_append_val (processes, process);
    }
  return processes;
}

GStrv
rk_system_read_environment (int pid)
{
  Parameters parameters;
  g_auto (RkHandle) process = read_parameters (pid, &parameters);
  MEMORY_BASIC_INFORMATION region;
  g_autofree wchar_t *block = NULL;

  if (process != NULL
      && VirtualQueryEx (process, parameters.environment, &region, sizeof region) > 0)
    {
      gsize rest =
          (char *) region.BaseAddress + region.RegionSize - (const char *) parameters.environment;

      block = read_text (process, parameters.environment, MIN (rest, LARGEST_ENVIRONMENT));
    }
  return rk_narrow_block (block);
}

void
rk_system_end_process (int pid, gboolean by_force)
{
  g_auto (RkHandle) process = OpenProcess (PROCESS_TERMINATE, FALSE, pid);

  if (process != NULL)
    TerminateProcess (process, STATUS_CONTROL_C_EXIT);
}

GStrv
rk_process_get_arguments (int pid)
{
  Parameters parameters;
  g_auto (RkHandle) process = read_parameters (pid, &parameters);
  UNICODE_STRING *place = &parameters.known.CommandLine;
  g_autofree wchar_t *line =
      process != NULL ? read_text (process, place->Buffer, place->Length) : NULL;
  int n_words = 0;
  wchar_t **words = line != NULL && *line != L'\0' ? CommandLineToArgvW (line, &n_words) : NULL;
  GStrv arguments = g_new0 (char *, n_words + 1);

  for (int i = 0; i < n_words; i++)
    arguments[i] = rk_narrow (words[i]);
  LocalFree (words);
  return arguments;
}

/* As Claude Code records it. */
char *
rk_process_get_identity (int pid)
{
  g_autofree SYSTEM_PROCESS_INFORMATION *snapshot = take_snapshot ();
  gint64 start = pid > 0 ? find_start (snapshot, GINT_TO_POINTER (pid)) : 0;

  if (snapshot == NULL)
    return g_strdup (RK_UNKNOWN_IDENTITY);
  return start != 0 ? g_strdup_printf ("%" G_GINT64_FORMAT, start) : NULL;
}

gboolean
rk_process_shares_domain (const char *domain)
{
  wchar_t wide[MAX_PATH] = L"";
  g_autofree char *host = NULL;
  g_autofree char *own = NULL;

  GetComputerNameExW (ComputerNameDnsHostname, wide, &(DWORD){ G_N_ELEMENTS (wide) });
  host = rk_narrow (wide);
  own = g_strconcat ("win32:", host, NULL);
  return g_ascii_strcasecmp (domain, own) == 0;
}

int
rk_process_get_peer (GSocket *socket)
{
  g_autoptr (GCredentials) peer = g_socket_get_credentials (socket, NULL);
  const DWORD *pid =
      peer != NULL ? g_credentials_get_native (peer, G_CREDENTIALS_TYPE_WIN32_PID) : NULL;

  return pid != NULL ? (int) *pid : -1;
}
