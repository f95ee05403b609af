config = configuration_data()
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('RK_APP_ID', app_id)
config.set_quoted('RK_LOCALE_FOLDER', get_option('prefix') / get_option('localedir'))
config.set_quoted('RK_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

engine_sources = files(
  'agents/claude/rk-claude-clients.c',
  'agents/claude/rk-claude-inspect.c',
  'agents/claude/rk-claude-record.c',
  'agents/claude/rk-claude-run.c',
  'agents/claude/rk-claude-stand-in.c',
  'agents/claude/rk-claude-trace.c',
  'agents/claude/rk-claude-transcript.c',
  'agents/claude/rk-claude.c',
  'agents/rk-agent.c',
  'agents/rk-json.c',
  'agents/rk-limit-text.c',
  'agents/rk-line-file.c',
  'agents/rk-program.c',
  'core/rk-account.c',
  'core/rk-error.c',
  'core/rk-job.c',
  'core/rk-lines.c',
  'core/rk-plan.c',
  'core/rk-quota.c',
  'core/rk-reason.c',
  'core/rk-rule.c',
  'core/rk-session.c',
  'core/rk-settings.c',
  'core/rk-state.c',
  'core/rk-text.c',
  'core/rk-time-parse.c',
  'core/rk-time.c',
  'engine/rk-accounts.c',
  'engine/rk-alarm.c',
  'engine/rk-announce.c',
  'engine/rk-checkup.c',
  'engine/rk-configure.c',
  'engine/rk-dispatch.c',
  'engine/rk-engine.c',
  'engine/rk-forecast.c',
  'engine/rk-host.c',
  'engine/rk-look.c',
  'engine/rk-queue.c',
  'engine/rk-rehearsal.c',
  'engine/rk-review.c',
  'engine/rk-runner.c',
  'engine/rk-schedule.c',
  'engine/rk-sessions.c',
  'engine/rk-settle.c',
  'engine/rk-stop.c',
  'net/rk-reach.c',
  'platform/rk-alarm-text.c',
  'platform/rk-child.c',
  'store/rk-db.c',
  'store/rk-schema.c',
  'store/rk-store.c',
)

linux_sources = files(
  'platform/linux/rk-cron.c',
  'platform/linux/rk-deadline.c',
  'platform/linux/rk-lock.c',
  'platform/linux/rk-notify.c',
  'platform/linux/rk-path.c',
  'platform/linux/rk-power.c',
  'platform/linux/rk-process.c',
  'platform/linux/rk-schedulers.c',
  'platform/linux/rk-systemd.c',
  'platform/linux/rk-terminal.c',
)

cli_sources = files(
  'cli/main.c',
  'cli/rk-cli.c',
  'cli/rk-cmd-add.c',
  'cli/rk-cmd-config.c',
  'cli/rk-cmd-doctor.c',
  'cli/rk-cmd-edit.c',
  'cli/rk-cmd-host.c',
  'cli/rk-cmd-list.c',
  'cli/rk-cmd-preheat.c',
  'cli/rk-cmd-resume.c',
  'cli/rk-cmd-sessions.c',
  'cli/rk-cmd-status.c',
  'cli/rk-json-out.c',
  'cli/rk-print.c',
  'cli/rk-reply.c',
  'cli/rk-session-table.c',
  'cli/rk-terms.c',
)

libraries = [
  dependency('gio-2.0', version: '>= 2.74'),
  dependency('gio-unix-2.0'),
  dependency('json-glib-1.0', version: '>= 1.6'),
  dependency('libnotify'),
  dependency('libsoup-3.0'),
  dependency('sqlite3', version: '>= 3.35'),
]

engine = declare_dependency(
  link_with: static_library('rekindle', engine_sources, linux_sources, dependencies: libraries),
  include_directories: include_directories('.'),
  dependencies: libraries,
)
