#include "core/rk-error.h"
#include "core/rk-order.h"
#include "core/rk-time-parse.h"
#include "fixture.h"
#include "platform/rk-translation.h"

#define N_SAMPLES 150

typedef struct
{
  const char *expected;
  const char *spellings; /* with bars between them */
} Case;

/* clang-format off */
static const Case times[] = {
  { "2027-01-05T09:00:00Z",
    "明天 9:00|明天9点|明天上午九点|明早9点|明天早上9点钟|明天９：００|1月5日 9:00|"
    "2027年1月5日9点|周二9点|星期二上午9:00|明日 9時|明日の朝9時に|あした午前９時|火曜日 9:00|"
    "1月5日(火) 9:00|내일 오전 9시|내일 아침 아홉 시에|화요일 9시|1월 5일 9:00|завтра 9:00|"
    "Завтра в 9|завтра в 9 утра|завтра утром в 9|в 9 часов завтра|во вторник в 9:00|"
    "5 января в 9:00|5 янв. 2027 г., 9:00|05.01.2027 в 9:00|в девять утра|о 9:00|"
    "завтра о 9-й ранку|у вівторок о 9 годині|5 січня о 9:00" },
  { "2027-01-04T15:30:00Z",
    "下午3点半|下午三点半|今天下午3:30|15点30分|下午15:30|午後3時半|１５時３０分|오후 3시 반|"
    "오후 세 시 30분|в 15-30|в 3:30 дня|сегодня в 15 часов 30 минут|сьогодні о 15:30" },
  { "2027-01-04T13:05:00Z",
    "下午一点零五分|中午1点5分|13時5分|낮 1시 5분" },
  { "2027-01-04T13:00:00Z",
    "в час дня|через час|через годину|一小时后|한 시간 뒤" },
  { "2027-01-04T12:30:00Z",
    "中午12点半|半小时后|午後0時30分|30分後|오후 12시 30분|30분 후|через полчаса|"
    "за пів години|через 30 хв" },
  { "2027-01-04T14:00:00Z",
    "两小时后|2个小时以后|+2小时|2時間後|2시간 후|через 2 часа|через два часа|через 2 години|"
    "+2ч|в 2 часа дня" },
  { "2027-01-04T13:30:00Z",
    "一个半小时后|1小时30分钟后|1時間半後|1시간 반 뒤|через полтора часа|через 1 ч 30 мин|"
    "через півтори години" },
  { "2027-01-04T23:00:00Z",
    "今晚11点|晚上十一点|今夜11時|밤 11시|오늘 밤 열한 시|в 11 вечера|в 11 ночи|об 11 вечора" },
  { "2027-01-05T00:00:00Z",
    "今晚12点|晚上12点|凌晨0点|午前0時|자정|오전 12시|в полночь|сегодня в 12 ночи|опівночі" },
  { "2027-01-05T02:00:00Z",
    "凌晨两点|今晚2点|深夜2時|새벽 2시|в 2 ночи|сегодня ночью в 2|завтра о 2 ночі" },
  { "2027-01-05T12:00:00Z",
    "明天中午|明日の正午|내일 정오|завтра в полдень|завтра опівдні" },
  { "2027-01-06T12:00:00Z",
    "后天12点|两天后|2日後|明後日12時|모레 12시|이틀 후|через 2 дня|через 2 дні|"
    "послезавтра в 12|day after tomorrow 12:00" },
  { "2027-01-08T22:00:00Z",
    "周五晚上十点|这周五22点|今週の金曜22時|금요일 저녁 10시|в пятницу в 10 вечера|"
    "у п’ятницю о 22:00" },
  { "2027-01-15T08:15:00Z",
    "下周五8点一刻|来週の金曜日 8:15|다음 주 금요일 8시 15분|"
    "на следующей неделе в пятницу в 8:15|next week fri 8:15" },
  { "2027-01-11T12:00:00Z",
    "一周后|1週間後|일주일 후|через неделю|через тиждень" },
  { "2027-01-08T10:00:00Z",
    "周五十点|礼拜五10点" },
};

static const Case days[] = {
  { "Mon–Fri",
    "周一至周五|周一到五|星期一～星期五|每个工作日|月〜金|月曜から金曜まで|平日|월-금|"
    "월요일부터 금요일까지|평일|пн-пт|Пн – Пт|с понедельника по пятницу|по будням|"
    "з понеділка по п'ятницю|робочі дні" },
  { "Mon, Wed, Fri",
    "周一三五|每周一、三、五|周一，周三和周五|月水金|毎週月・水・金|월수금|월, 수, 금|"
    "пн, ср и пт|по понедельникам, средам и пятницам|пн, ср та пт" },
  { "Sat, Sun",
    "周末|周六日|土日|週末|주말|토일|выходные|сб, вс|у вихідні|сб-нд" },
  { "Mon–Sun",
    "每天|毎日|매일|каждый день|ежедневно|щодня" },
  { "Sun",
    "周天|日曜日|일요일|воскресенье|щонеділі" },
};
/* clang-format on */

static RkTime
parse (const char *text, RkTime now, GError **error)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();
  RkTime time;

  return rk_time_parse (text, now, zone, RK_PARSE_DEFAULT, &time, error) ? time : 0;
}

static void
test_times (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_auto (GStrv) spellings = g_strsplit (times[i].spellings, "|", -1);

      for (char **text = spellings; *text != NULL; text++)
        assert_time (parse (*text, NOW, NULL), times[i].expected, *text);
    }
}

/* Each of these would be a wrong time if it were guessed at. */
static void
test_rejected_times (void)
{
  static const char *const texts[] = {
    "明天",         "明天晚上12点", "周五晚上1点",       "金曜深夜2時", "5日",
    "5일",          "25時",         "上午15点",          "下午",        "大后天9点",
    "2小时前",      "завтра",       "завтра в 12 ночи",  "2 часа",      "через год",
    "2 часа назад", "в 25",         "31 февраля в 9:00", "點",          "в"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      if (parse (texts[i], NOW, &error) != 0 || error->code != RK_ERROR_INPUT)
        g_test_fail_printf ("“%s” is accepted", texts[i]);
    }
}

static void
test_days (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (days); i++)
    {
      g_auto (GStrv) spellings = g_strsplit (days[i].spellings, "|", -1);
      int expected;
      int parsed;

      g_assert_true (rk_days_parse (days[i].expected, &expected, NULL));
      for (char **text = spellings; *text != NULL; text++)
        if (!rk_days_parse (*text, &parsed, NULL) || parsed != expected)
          g_test_fail_printf ("“%s” is not %s", *text, days[i].expected);
    }
}

static void
test_time_ends_where_message_begins (void)
{
  static const struct
  {
    const char *prompt, *time, *text;
  } cases[] = {
    { "/delay at 明天 9:00 继续写测试", "明天 9:00", "继续写测试" },
    { "/delay at 下午3点半 一起看", "下午3点半", "一起看" },
    { "/delay at 내일 오후 3시 30분 계속", "내일 오후 3시 30분", "계속" },
    { "/delay at завтра в 3 часа дня проверь", "завтра в 3 часа дня", "проверь" },
    { "/delay at 9:00 в папке src", "9:00", "в папке src" },
    { "/delay at о 9:00 по плану", "о 9:00", "по плану" },
    { "/delay at через 2 часа 30 тестов", "через 2 часа", "30 тестов" },
    /* This is refused as a bad time, and not sent at once. */
    { "/delay at 明天9点继续", "明天9点继续", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (RkOrder) order = rk_order_parse (cases[i].prompt, '/', NOW);

      g_assert_cmpstr (order.options.at, ==, cases[i].time);
      g_assert_cmpstr (order.text, ==, cases[i].text);
    }
}

static void
check_printed_time (RkTime time, RkTime now)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();
  g_autofree char *text = rk_time_format (time, now, zone);
  g_autofree char *distance = rk_time_format_distance (time, now);
  g_autofree char *again = rk_time_format_distance (parse (distance, now, NULL), now);

  if (parse (text, now, NULL) != time)
    g_test_fail_printf ("“%s” does not parse back", text);
  g_assert_cmpstr (again, ==, distance);
}

/* This holds the translations to the parser. */
static void
test_what_is_printed_parses (gconstpointer code)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  fixture_language (code);
  for (int i = 0; i < N_SAMPLES; i++)
    {
      RkTime now = NOW + g_rand_int_range (random, 0, 525600) * RK_MINUTE;

      rk_clock_use_12_hours (i % 2);
      check_printed_time (
          now + g_rand_int_range (random, 1, 1 << g_rand_int_range (random, 4, 20)) * RK_MINUTE,
          now);
    }
  for (int month = 0; month < 12; month++)
    check_printed_time (NOW + (10 + 30 * month) * RK_DAY, NOW);

  for (int set = 1; set <= RK_EVERY_DAY; set++)
    {
      g_autofree char *text = rk_days_format (set);
      int parsed;

      if (!rk_days_parse (text, &parsed, NULL) || parsed != set)
        g_test_fail_printf ("“%s” does not parse back", text);
    }
  rk_translation_start_plain ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/time-languages/times", test_times);
  g_test_add_func ("/time-languages/rejected-times", test_rejected_times);
  g_test_add_func ("/time-languages/days", test_days);
  g_test_add_func ("/time-languages/time-ends-where-message-begins",
                   test_time_ends_where_message_begins);
  for (const RkLanguage *language = rk_languages; language->code != NULL; language++)
    {
      g_autofree char *name =
          g_strconcat ("/time-languages/what-is-printed-parses/", language->code, NULL);

      g_test_add_data_func (name, language->code, test_what_is_printed_parses);
    }
  return g_test_run ();
}
