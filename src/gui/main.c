#include "core/rk-interface.h"
#include "gui/rk-application.h"
#include "platform/rk-locale.h"
#include "platform/rk-process.h"

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = NULL;

  rk_process_init ();
  rk_locale_init ();
  rk_interface_set (RK_INTERFACE_WINDOW);
  /* A spare thread would wake up later only to end. */
  g_thread_pool_set_max_unused_threads (0);
  application = rk_application_new ();
  return g_application_run (application, argc, argv);
}
