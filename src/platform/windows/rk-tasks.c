#define COBJMACROS
#define INITGUID

#include "platform/rk-scheduler.h"

#include "core/rk-error.h"
#include "platform/rk-alarm-text.h"
#include "platform/rk-power.h"
#include "platform/rk-task-text.h"
#include "platform/windows/rk-win32.h"

#include <glib/gi18n.h>
#include <powrprof.h>
#include <taskschd.h>
#include <userenv.h>

#define WAKE_SUFFIX "-wake"
/* Of "Allow wake timers". The third value allows only Windows' own. */
#define WAKE_TIMERS_ON 1

static const VARIANT nothing;

/* A connection to Task Scheduler's top folder. */
typedef struct
{
  gboolean has_com;
  ITaskService *service;
  ITaskFolder *folder;
  HRESULT result; /* of the last call; after a failure no more are made */
} Tasks;

typedef BSTR Text;

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (Text, SysFreeString, NULL)

static Text
make_text (const char *start, const char *end)
{
  g_autofree char *text = g_strconcat (start, end, NULL);
  g_autofree wchar_t *wide = rk_widen (text);

  return SysAllocString (wide);
}

static Tasks
open_tasks (void)
{
  g_auto (Text) top = make_text ("\\", "");
  Tasks tasks = { .has_com = SUCCEEDED (CoInitializeEx (NULL, COINIT_MULTITHREADED)) };

  tasks.result = CoCreateInstance (&CLSID_TaskScheduler, NULL, CLSCTX_INPROC_SERVER,
                                   &IID_ITaskService, (void **) &tasks.service);
  if (SUCCEEDED (tasks.result))
    tasks.result = ITaskService_Connect (tasks.service, nothing, nothing, nothing, nothing);
  if (SUCCEEDED (tasks.result))
    tasks.result = ITaskService_GetFolder (tasks.service, top, &tasks.folder);
  return tasks;
}

static void
close_tasks (Tasks *tasks)
{
  if (tasks->folder != NULL)
    ITaskFolder_Release (tasks->folder);
  if (tasks->service != NULL)
    ITaskService_Release (tasks->service);
  if (tasks->has_com)
    CoUninitialize ();
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tasks, close_tasks)

/* Neither replacing a task nor, with no @xml, deleting it stops what it has started. */
static void
put_task (Tasks *tasks, const char *alarm_name, const char *suffix, const char *xml)
{
  g_auto (Text) name = make_text (alarm_name, suffix);
  g_auto (Text) definition = xml != NULL ? make_text (xml, "") : NULL;
  IRegisteredTask *task = NULL;

  if (FAILED (tasks->result))
    return;
  if (xml != NULL)
    tasks->result =
        ITaskFolder_RegisterTask (tasks->folder, name, definition, TASK_CREATE_OR_UPDATE, nothing,
                                  nothing, TASK_LOGON_INTERACTIVE_TOKEN, nothing, &task);
  else if (SUCCEEDED (ITaskFolder_GetTask (tasks->folder, name, &task)))
    tasks->result = ITaskFolder_DeleteTask (tasks->folder, name, 0);
  if (task != NULL)
    IRegisteredTask_Release (task);
}

static gboolean
put_tasks (const char *alarm_name, const char *xml, const char *wake_xml, GError **error)
{
  g_auto (Tasks) tasks = open_tasks ();
  g_autofree char *cause = NULL;

  put_task (&tasks, alarm_name, "", xml);
  put_task (&tasks, alarm_name, WAKE_SUFFIX, wake_xml);
  if (SUCCEEDED (tasks.result))
    return TRUE;
  cause = rk_win32_explain (tasks.result);
  return rk_fail (error, _ ("%1$s failed: %2$s"), "Task Scheduler", cause);
}

static gboolean
is_enabled (Tasks *tasks, const char *alarm_name)
{
  g_auto (Text) name = make_text (alarm_name, "");
  TASK_STATE state = TASK_STATE_UNKNOWN;
  IRegisteredTask *task;

  if (FAILED (tasks->result) || FAILED (ITaskFolder_GetTask (tasks->folder, name, &task)))
    return FALSE;
  IRegisteredTask_get_State (task, &state);
  IRegisteredTask_Release (task);
  return state != TASK_STATE_DISABLED;
}

static gboolean
allows_wake_timers (void)
{
  DWORD value = 0;
  GUID *plan;

  if (PowerGetActiveScheme (NULL, &plan) != ERROR_SUCCESS)
    return FALSE;
  if (rk_power_is_on_battery ())
    PowerReadDCValueIndex (NULL, plan, &GUID_SLEEP_SUBGROUP, &GUID_ALLOW_RTC_WAKE, &value);
  else
    PowerReadACValueIndex (NULL, plan, &GUID_SLEEP_SUBGROUP, &GUID_ALLOW_RTC_WAKE, &value);
  LocalFree (plan);
  return value == WAKE_TIMERS_ON;
}

static gboolean
tasks_is_installed (void)
{
  g_auto (Tasks) tasks = open_tasks ();

  return SUCCEEDED (tasks.result);
}

static gboolean
tasks_set (const RkAlarm *alarm, GError **error)
{
  g_autofree char *program = rk_win32_get_background_program ();
  RkAlarm quiet = { alarm->name, program, alarm->home, alarm->at, alarm->wake_at };
  g_autofree char *xml = rk_task_text (&quiet);
  g_autofree char *wake_xml = alarm->wake_at != 0 ? rk_wake_task_text (&quiet) : NULL;

  if (!g_file_test (program, G_FILE_TEST_EXISTS))
    return rk_fail (error, _ ("%1$s cannot be read: %2$s."), program, g_strerror (ENOENT));
  return put_tasks (alarm->name, xml, wake_xml, error);
}

static gboolean
tasks_clear (const char *alarm_name, GError **error)
{
  return put_tasks (alarm_name, NULL, NULL, error);
}

static void
tasks_examine (const char *alarm_name, RkSchedulerHealth *health)
{
  g_auto (Tasks) tasks = open_tasks ();

  health->is_running = SUCCEEDED (tasks.result);
  health->is_armed = is_enabled (&tasks, alarm_name);
  health->outlives_logout = FALSE;
  health->can_wake = allows_wake_timers ();
}

static GStrv
tasks_get_environment (void)
{
  g_auto (RkHandle) token = NULL;
  void *block = NULL;
  GStrv environment;

  if (OpenProcessToken (GetCurrentProcess (), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE,
                        &token))
    CreateEnvironmentBlock (&block, token, FALSE);
  environment = rk_narrow_block (block);
  if (block != NULL)
    DestroyEnvironmentBlock (block);
  return environment;
}

static const RkScheduler scheduler = {
  .name = "windows",
  /* Translators: use the names that Windows’ own Control Panel has in your language. */
  .wake_cure =
      N_ ("In the power plan’s advanced settings, set Sleep › “Allow wake timers” to “Enable”."),
  .is_installed = tasks_is_installed,
  .describe = rk_alarm_describe_times,
  .set = tasks_set,
  .clear = tasks_clear,
  .examine = tasks_examine,
  .get_environment = tasks_get_environment,
};

const RkScheduler *const rk_schedulers[] = { &scheduler, NULL };

/* Programs take the ones that Windows sets for granted. */
const char *const rk_desktop_variables[] = { "ALLUSERSPROFILE",
                                             "APPDATA",
                                             "CommonProgramFiles",
                                             "CommonProgramFiles(x86)",
                                             "CommonProgramW6432",
                                             "COMPUTERNAME",
                                             "ComSpec",
                                             "HOMEDRIVE",
                                             "HOMEPATH",
                                             "LOCALAPPDATA",
                                             "NUMBER_OF_PROCESSORS",
                                             "OS",
                                             "PATH",
                                             "PATHEXT",
                                             "PROCESSOR_ARCHITECTURE",
                                             "ProgramData",
                                             "ProgramFiles",
                                             "ProgramFiles(x86)",
                                             "ProgramW6432",
                                             "PUBLIC",
                                             "SystemDrive",
                                             "SystemRoot",
                                             "TEMP",
                                             "TMP",
                                             "USERDOMAIN",
                                             "USERNAME",
                                             "USERPROFILE",
                                             "windir",
                                             NULL };
