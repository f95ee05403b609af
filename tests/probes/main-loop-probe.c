/* Preloaded into a GTK program that draws with cairo on X11. For each stretch in which the main
 * loop is away from poll(), it adds a line to the file $PROBE_LOG, with times in microseconds:
 *
 *   START LENGTH PROCESSOR_TIME RASTER_TIME FRAMES
 */

#include <cairo-xlib.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <gtk/gtk.h>
#include <stdio.h>
#include <time.h>

static int log_file;
static gint64 raster_began_at;

static struct
{
  gint64 began_at;
  gint64 processor_time_before;
  gint64 raster_time;
  int n_frames;
} stretch;

static gint64
get_processor_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static void
begin_stretch (void)
{
  stretch.began_at = g_get_monotonic_time ();
  stretch.processor_time_before = get_processor_time ();
  stretch.raster_time = stretch.n_frames = 0;
  raster_began_at = 0;
}

static int
poll_cb (GPollFD *descriptors, guint n_descriptors, int timeout)
{
  int result;

  dprintf (log_file, "%ld %ld %ld %ld %d\n", stretch.began_at,
           g_get_monotonic_time () - stretch.began_at,
           get_processor_time () - stretch.processor_time_before, stretch.raster_time,
           stretch.n_frames);
  result = g_poll (descriptors, n_descriptors, timeout);
  begin_stretch ();
  return result;
}

static gboolean
after_paint_cb (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  if (raster_began_at != 0)
    {
      stretch.raster_time += g_get_monotonic_time () - raster_began_at;
      stretch.n_frames++;
    }
  raster_began_at = 0;
  return TRUE;
}

/* GDK begins a frame with this, once the widgets have made their nodes. What follows is the
 * renderer's work, which on a desktop is done by the GPU. */
cairo_surface_t *
cairo_xlib_surface_create (Display *display, Drawable drawable, Visual *visual, int width,
                           int height)
{
  cairo_surface_t *(*create) (Display *, Drawable, Visual *, int, int) =
      dlsym (RTLD_NEXT, "cairo_xlib_surface_create");

  raster_began_at = g_get_monotonic_time ();
  return create (display, drawable, visual, width, height);
}

int
g_application_run (GApplication *application, int argc, char **argv)
{
  int (*run) (GApplication *, int, char **) = dlsym (RTLD_NEXT, "g_application_run");

  /* The program's workers are not to be measured. */
  g_unsetenv ("LD_PRELOAD");
  log_file = open (g_getenv ("PROBE_LOG"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  g_type_class_ref (GDK_TYPE_FRAME_CLOCK);
  g_signal_add_emission_hook (g_signal_lookup ("after-paint", GDK_TYPE_FRAME_CLOCK), 0,
                              after_paint_cb, NULL, NULL);
  g_main_context_set_poll_func (NULL, poll_cb);
  begin_stretch ();
  return run (application, argc, argv);
}
