#include "core/rk-time-words.h"

#include "core/rk-text.h"

/* The rules of a table apply in their order. Between tables, a time of day is "H@M", in which M
 * may be short or missing, and a part of the day is one of these:
 *
 *   {am} {pm}
 *   {noon}   from 10 in the morning
 *   {dusk}   from 1 in the afternoon, up to midnight
 *   {eve}    from 5 in the afternoon, on into the next day
 *   {night}  either end of the day that is named */
typedef struct
{
  const char *pattern;
  const char *replacement;
} Rewrite;

/* A whole word, or its abbreviation with or without the dot. */
#define WORD(spellings) "(?<!\\pL)(?:" spellings ")(?!\\pL)\\.?"
#define UNIT(spellings) "(?<=\\d) ?" WORD (spellings)

#define WEEK "(?:周|週|星期|礼拜|禮拜)"
#define DAY_SUFFIX "(?:曜日?|요일)?"
#define WEEKDAY "(?:mon|tue|wed|thu|fri|sat|sun)"
#define MINUTES "([:.]\\d\\d)"

/* clang-format off */

/* Chinese, Japanese and Korean share characters and the order of their words. */
static const Rewrite east_asian[] = {
  { "大后天", "?" },
  { "后天|後天|明後日|あさって|(?:내일 ?)?모레", " day after tomorrow " },
  { "今晚|今夜|今晩|こんや", " today {eve} " },
  { "明晚|明晩", " tomorrow {eve} " },
  { "今早|今朝", " today {am} " },
  { "明早(?!上)|明朝", " tomorrow {am} " },
  { "明天|明日|あした|あす|내일", " tomorrow " },
  { "(?<!一)(?:昨天|昨日)|きのう|어제", " yesterday " },
  { "今天|今日|本日|きょう|오늘", " today " },
  { "^(?:现在|現在|马上|立即|今すぐ|今|いま|지금)$", "now" },
  { "(?:每个?)?工作日|平日|평일|주중", " weekdays " },
  { "(?:每个?)?[周週]末|双休日|주말", " weekends " },
  { "每天|每日|天天|毎日|매일", " daily " },
  { "下个?(?=" WEEK ")|来週|다음 ?주", " next week " },
  { "(?:这|本)个?(?=" WEEK ")|今週|이번 ?주", " this week " },
  { "次の|다음", " next " },
  { "每个?(?=" WEEK ")|毎週|매주|마다", " " },

  /* In 周一三五 and 周一至五, the first 周 serves all. */
  { "(" WEEK "[一二三四五六日天]|\\G(?!^))([、,和至到~-]?)([一二三四五六日])(?![十点點时\\d])",
    "\\1\\2周\\3" },
  { WEEK "一", " mon " }, { WEEK "二", " tue " }, { WEEK "三", " wed " }, { WEEK "四", " thu " },
  { WEEK "五", " fri " }, { WEEK "六", " sat " }, { WEEK "[日天]", " sun " },

  { "上午|早上|早晨|清晨|凌晨|午前|早?朝|未明|오전|아침|새벽", " {am} " },
  { "下午|午後|오후", " {pm} " },
  { "中午|正午|お?昼|정오|낮|점심", " {noon} " },
  { "傍晚|夕方|저녁", " {dusk} " },
  { "(?:午夜|真夜中|자정)$", " midnight " },
  { "(?:半夜|深夜|夜中) ?(?=[5五])", "?" },
  { "晚上|夜里|半夜|午夜|深夜|夜中|[夜晚晩밤]", " {eve} " },
  { "早", " {am} " },

  { "[零〇]", "0" }, { "一", "1" }, { "[二两兩]", "2" }, { "三", "3" }, { "四", "4" },
  { "五", "5" }, { "六", "6" }, { "七", "7" }, { "八", "8" }, { "九", "9" },
  { "열 ?한(?= ?시)", "11" }, { "열 ?두(?= ?시)", "12" }, { "열(?= ?시)", "10" },
  { "한(?= ?시)", "1" }, { "두(?= ?시)", "2" }, { "세(?= ?시)", "3" }, { "네(?= ?시)", "4" },
  { "다섯", "5" }, { "여섯", "6" }, { "일곱", "7" }, { "여덟", "8" }, { "아홉", "9" },
  { "하루", "1일" }, { "이틀", "2일" }, { "일주일", "1주" },
  { "(\\d)十(\\d)", "\\1\\2" }, { "(\\d)十", "\\g<1>0" }, { "十(\\d)", "1\\1" }, { "十", "10" },

  { "(\\d{4}) ?[年년] ?(\\d\\d?) ?[月월] ?(\\d\\d?) ?[日号號일]", " \\1-\\2-\\3 " },
  { "(\\d\\d?) ?[月월] ?(\\d\\d?) ?[日号號일]", " --\\1-\\2 " },

  { "(?<=\\d) ?(?:个?半个?小时|時間半|시간 ?반)", ".5 hours " },
  { "半个?小时|반 ?시간", " 30 min " },
  { "(?<=\\d) ?(?:个?(?:小时|小時|钟头)|時間|시간)", " hours " },
  { "(?<=\\d) ?[点點时時시] ?(?:半|반)", "@30 " },
  { "(?<=\\d) ?点1刻", "@15 " },
  { "(?<=\\d) ?点3刻", "@45 " },
  { "(?<=\\d) ?[点點时時시](?: ?(\\d\\d?)(?: ?[分분])?|钟|整| ?정각)?", "@\\1 " },
  { "(?<=\\d) ?(?:分[钟鐘間]?|분)", " min " },
  { "(?<=\\d) ?(?:秒钟?|초)", " s " },
  { "(?<=\\d) ?个?(?:週間|주일?|" WEEK ")", " weeks " },
  /* Alone, 5日 is a date. */
  { "(?<=\\d) ?(?:天|日間|[日일](?=.*[后後후뒤前전]))", " days " },
  { "^(\\+ ?\\d+) ?[日일]", "\\1 days " },
  { "(?<=\\d) ?[日일]", "?" },
  { "(?:[以之]?前|전)$", " ago " },
  { "[以之]?[后後]|이?후|뒤", " later " },

  { "[月월]" DAY_SUFFIX, " mon " }, { "[火화]" DAY_SUFFIX, " tue " },
  { "[水수]" DAY_SUFFIX, " wed " }, { "[木목]" DAY_SUFFIX, " thu " },
  { "[金금]" DAY_SUFFIX, " fri " }, { "[土토]" DAY_SUFFIX, " sat " },
  { "[日일]" DAY_SUFFIX, " sun " },
  { "(-\\d\\d?-\\d\\d?) +[(]? *" WEEKDAY " *[)]?", "\\1 " },
  { "(?<=" WEEKDAY ") *(?:至|到|から|부터|에서)", " - " },
  { "(?<=" WEEKDAY ") *[和と・·과와]", ", " },
  { "(?<=[a-z\\d@}]) *(?:まで|까지|[のに的에])|^(?:从|直?到)", " " },
  { NULL },
};

/* Russian and Ukrainian. No word of one means something else in the other, but for год. */
static const Rewrite slavic[] = {
  { "['’ʼ]", "" },
  { "ё", "е" },
  { "(?<=\\d{4}) ?" WORD ("г|года?|р|року"), "" },
  { "(?<![\\d.])(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})", "\\3-\\2-\\1" },
  { "^(\\d\\d?)\\.(\\d\\d),? (?=(?:в|об?) \\d)", "--\\2-\\1 " },
  { "(?<=\\d)-?" WORD ("і?й|го"), "" },

  { WORD ("один|одну"), "1" }, { WORD ("дв[аеі]"), "2" }, { WORD ("три"), "3" },
  { WORD ("четыре|чотири"), "4" }, { WORD ("пять"), "5" }, { WORD ("ш[еі]сть"), "6" },
  { WORD ("семь|сім"), "7" }, { WORD ("восемь|вісім"), "8" }, { WORD ("девять"), "9" },
  { WORD ("десять"), "10" }, { WORD ("один+адц[ая]ть"), "11" }, { WORD ("дв[еа]надц[ая]ть"), "12" },
  { WORD ("пятнадц[ая]ть"), "15" }, { WORD ("двадц[ая]ть"), "20" }, { WORD ("тридц[ая]ть"), "30" },
  { WORD ("полтора|півтори"), "1.5" },
  { WORD ("пол ?часа|пів ?години"), "30 min" },

  { "^(?:через|за) ", "in " },
  { "(^in |\\bв )(?=" WORD ("минуту|хвилину|час|годину|день|сутки|добу|неделю|тиждень") ")",
    "\\g<1>1 " },
  /* 2 дня is two days after через, and otherwise two in the afternoon. */
  { "^(in |\\+ ?)(\\d+) ?дня", "\\1\\2 days" },
  { "(?<=\\d) ?дня(?= назад| тому)", " days" },
  { UNIT ("с|сек|секунд[уыи]?"), " s" },
  { UNIT ("м|мин|минут[ауы]?|хв|хвилин[ауи]?"), " min" },
  { UNIT ("ч|час|часа|часов|год|годин[ауиі]?"), " h" },
  { UNIT ("д|дн|дн[иі]|день|дней|днів|сутки|суток|доб[уи]|діб"), " days" },
  { UNIT ("нед|недел[иью]|тиж|тиждень|тижні|тижнів"), " weeks" },

  { WORD ("сейчас|зараз"), "now" },
  { WORD ("сегодня|сьогодні"), "today" },
  { WORD ("завтра"), "tomorrow" },
  { WORD ("вчера|[ву]чора"), "yesterday" },
  { WORD ("назад|тому") "$", "ago" },
  { WORD ("послезавтра|післязавтра"), "day after tomorrow" },
  { WORD ("на следующей неделе|наступного тижня|на наступному тижні"), "next week" },
  { WORD ("на этой неделе|цього тижня|на цьому тижні"), "this week" },
  { WORD ("следующ\\pL+|наступн\\pL+"), "next" },
  { WORD ("это?[тй]?|эту|цей|ц[юі]є?ї?|цього"), "this" },
  { WORD ("ежедневно|каждый день|щодня|щоденно|кож(?:ен день|ного дня)"), "daily" },
  { WORD ("(?:будн|рабоч|робоч)\\pL*(?: дн\\pL+)?"), "weekdays" },
  { WORD ("(?:выходн|вихідн)\\pL*(?: дн\\pL+)?"), "weekends" },

  { WORD ("утра|утром|ранку|[вз]ранці|зранку|дп"), "{am}" },
  { WORD ("пп|пополудни|пополудні"), "{pm}" },
  { WORD ("полдень|полудень|опівдні"), "noon" },
  { WORD ("дня|днем|[ву]день"), "{noon}" },
  { WORD ("вечера|вечером|вечора|[ву]вечері"), "{dusk}" },
  { WORD ("ночи|ночью|[ву]?ночі"), "{night}" },
  { WORD ("полночь|північ|опівночі"), "midnight" },

  { WORD ("пн|пнд|пон|(?:що)?понед\\pL+"), "mon" },
  { WORD ("вт|вто|вторн\\pL+|(?:що)?вівтор\\pL+"), "tue" },
  { WORD ("ср|сред\\pL{0,2}|(?:що)?серед\\pL{1,2}"), "wed" },
  { WORD ("чт|чет|(?:що)?четвер\\pL{0,3}"), "thu" },
  { WORD ("пт|пят|(?:що)?пятниц\\pL+"), "fri" },
  { WORD ("сб|суб|(?:що)?суб+от\\pL+"), "sat" },
  { WORD ("вс|вск|воскресен\\pL+|нд|(?:що)?неділ\\pL+"), "sun" },

  { WORD ("янв\\pL*|січ\\pL*"), "jan" }, { WORD ("фев\\pL*|лют\\pL*"), "feb" },
  { WORD ("мар|марта?|бер|берез\\pL*"), "mar" }, { WORD ("апр\\pL*|кві\\pL*"), "apr" },
  { WORD ("ма[йя]|тра|трав\\pL*"), "may" }, { WORD ("июн[ья]?|чер|черв\\pL*"), "jun" },
  { WORD ("июл[ья]?|лип\\pL*"), "jul" }, { WORD ("авг\\pL*|сер|серп\\pL*"), "aug" },
  { WORD ("сен|сент\\pL*|вер|верес\\pL*"), "sep" }, { WORD ("окт\\pL*|жов\\pL*"), "oct" },
  { WORD ("ноя\\pL*|лис|лист|листоп\\pL*"), "nov" }, { WORD ("дек\\pL*|гру|груд\\pL*"), "dec" },

  /* A small word goes only if more follows, or else it would be taken from a chat's message. */
  { "(?<=" WEEKDAY ") (?:по|до) (?=" WEEKDAY ")", "-" },
  { " (?:и|і|й|та) (?=[a-z\\d])", " and " },
  { WORD ("в|у|об?|на") " (?=\\d\\d?(?!\\d|-\\d+-| [a-z]{3}\\b)|noon|midnight)", "at " },
  { WORD ("во?|у|на|по|до|со?|з|із|кажд\\pL+|кож\\pL+") " (?=[a-z\\d])", "" },
  { "(?<=at )(\\d\\d?)-(\\d\\d)\\b", "\\1@\\2" },
  { "(?<=at )(\\d\\d?)(?![\\d:.@])(?: h)?(?: (\\d\\d?) min)?", "\\1@\\2" },
  { "(?<![\\d:.@])(\\d\\d?)(?: h)?(?: (\\d\\d?) min)?(?= \\{)", "\\1@\\2" },
  { NULL },
};

static const Rewrite clock_and_part_of_day[] = {
  { " +", " " },
  { "^ | $", "" },
  { "@(?=\\d\\d)", ":" }, { "@(?=\\d)", ":0" }, { "@", ":00" },
  { "(\\{\\w+\\}) (?:at )?(\\d\\d?[:.]\\d\\d)", "\\2 \\1" },
  { "^today (?=.*\\{(?:eve|night)\\})", "tonight " },
  { "(?<!\\d )\\{noon\\}", "noon" },
  { "\\b(1[3-9]|2[0-3])" MINUTES " \\{(?!am)\\w+\\}", "\\1\\2" },
  { "\\b12[:.]00 \\{(?:dusk|eve|night)\\}", "midnight" },
  { "\\b00?" MINUTES " \\{(?:pm|noon)\\}", "12\\1pm" },
  { "\\b(1[01])" MINUTES " \\{noon\\}", "\\1\\2am" },
  { "\\b(0?[0-5]|12)" MINUTES " \\{night\\}", "\\1\\2am" },
  /* After any other day's name, the small hours could be its start or its end. */
  { "^(tonight |)(0?[0-4]|12)" MINUTES " \\{eve\\}", "\\1\\2\\3am" },
  { "\\b(0?[5-9]|1[01])" MINUTES " \\{(?:eve|night)\\}", "\\1\\2pm" },
  { "\\b(0?[1-9]|1[01])" MINUTES " \\{dusk\\}", "\\1\\2pm" },
  { "(?<=\\d) \\{(?:pm|noon)\\}", "pm" },
  { "(?<=\\d) \\{am\\}", "am" },
  { NULL },
};

/* clang-format on */

static void
rewrite (char **text, const Rewrite *rule)
{
  for (; rule->pattern != NULL; rule++)
    rk_text_take (text, g_regex_replace (rk_text_get_regex (rule->pattern), *text, -1, 0,
                                         rule->replacement, G_REGEX_MATCH_DEFAULT, NULL));
}

char *
rk_time_words_to_english (const char *typed)
{
  char *text = rk_text_normalize (typed);

  if (g_str_is_ascii (text))
    return text;
  rewrite (&text, rk_text_matches (text, "\\p{Cyrillic}") ? slavic : east_asian);
  rewrite (&text, clock_and_part_of_day);
  return text;
}
