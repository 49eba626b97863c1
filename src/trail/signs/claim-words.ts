// The words in which an answer says that tests or a build pass, in the languages that people most often prompt in.

/** Whole words. One that is part of a path or a name does not count. */
export const words = (...lists: RegExp[]): string =>
  `(?<![\\p{L}\\d_/-])(?:${lists.map(({ source }) => source).join('|')})(?![\\p{L}\\d_/-]|\\.\\w)`;
/** `pieces` are for scripts whose words take endings, or have no spaces between them. */
const either = (pieces: RegExp, ...lists: RegExp[]) => `(?:${words(...lists)}|${pieces.source})`;

export const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'iu');

export const TESTS = either(
  /тест|测试|測試|用例|单测|テスト|테스트|اختبار|تست|آزمون|टेस्ट|परीक्षण|পরীক্ষা|টেস্ট|τεστ|δοκιμ|בדיקות|טסטים|ทดสอบ|เทสต์/,
  /test(?:s|ing|suite|-suite|cases?)?|specs?|suites?|pytest|jest|vitest|rspec|phpunit|ctest|mocha|unit-?tests?|e2e/,
  /tox|nox|cypress|playwright|ginkgo|karma|pester|bats|(?:make|gradlew?) check|mvnw? verify|(?<=all (?:\d+ )?)scenarios/,
  /test(?:es|en|er|erna|ene|y|ów|it|ai|id|ovi|ele?|lauf|ler\p{L}*|fälle)|teszt\p{L}*|proves|ujian|pruebas?|pengujian|tes|kiểm (?:thử|tra)/u,
);
export const BUILD = either(
  /сборк|компиляц|构建|编译|建置|編譯|ビルド|コンパイル|빌드|컴파일/,
  /build|compila(?:tion|ción|ção|zione)|kompilierung|derleme|type[ -]?check(?:s|ing)?|tsc/,
);

/** These may stand some words after their subject. */
export const PASSES = either(
  /проход[яи]т|прош(?:ли|л[ао]|[её]л)|пройд[еш]|пройш|проход[яи]ть|минав|пролаз|跑通|[全都][过過]|グリーン|περν[οά]|πέρασ|επιτυχ|עובר|עברו|ผ่าน|موفق|پاس|सफल|পাস|успешн|успішн|зел[её]н|通过|通過|成功|绿了|全绿|綠了|緑です|通り|通っ|パスし|合格|통과|성공|نجح|ناجح|نجاح|اجتياز|पास/,
  /(?<!(?<!continues? |back )\bto )pass(?:es|ed|ing)?(?! (?:an?|the|it|its|their|in an?|to|through|nil|null|true|false|(?!thanks|due|up|end|prior|\w+ly)\w+ (?:in)?to)\b)|succeed(?:s|ed)?/,
  /successfully|(?:no|zero|0|without(?: an?y?)?|with no) (?:\w+ )?(?:failures?|errors?|hitch|issues?|problems?)|no longer fail\w*/,
  /(?:go|goes|went|sails?) through(?! (?:an?|the)\b)|ohne Fehler|sin (?:errores|fallos)|sem (?:erros|falhas)|sans (?:erreurs?|échecs?)/,
  /senza errori|zonder fouten|bez (?:błędów|chyb)|без ошибок|powodzeniem|sukcesem|pomyślnie|lolos|läpi|onnistu\p{L}+|trec|trecut/u,
  /siker\p{L}+|átme\p{L}+|består|bestått|bestået|grønne|godkända|prolaze|prošli|prešli|passen|superen|sukses|xanh/u,
  /pasa(?:n|ron|ndo)?|pas[óo]|verdes?|exitos\p{L}+|éxito|correctamente|pass(?:a|am|aram|ou|ando|ano|ati|ent|é\p{L}*|e)/u,
  /sucesso|apro[vb]ad[ao]s|superad[ao]s?|superat[io]|verdi|réussi\p{L}*|verts?|succès|besteh(?:en|t)|bestanden|grün|erfolgreich/u,
  /fehlerfrei|(?:laufen|läuft) (?:\p{L}+ ){0,2}durch|slagen|geslaagd|groen|passerar|går igenom|gröna|przechodzą|przeszły/u,
  /zielon\p{L}+|prošl[yi]|procház\p{L}+|geç(?:ti|iyor)|başarılı|başarıyla|sorunsuz|hatasız|lulus|berhasil|thành công|vượt qua|đạt/u,
);
/** These have other uses, so they count only right after their subject and any of `LINKS`. */
export const IS_FINE = either(
  /[✅✓✔🟢](?![^\p{L}|·,]*\p{L})/u,
  /green|clean(?:ly)?(?! (?!locally|again|now|here|after|and\b)\w{3})|ok|good|happy|success(?:ful)?(?! \w)|fine|work(?:s|ing)?(?! (?:by|in|on|with|like)\b)/,
);
/** These count anywhere in a sentence about tests, but only after a run has failed. */
export const WELL = either(
  /[✅✔](?!\W*Fix)|問題(?:な[いくし]|ありません)|没有?问题|정상/u,
  /green|(?:success(?:ful)?|clean|good|fine|ok|happy|healthy|satisfied)(?=\W*$| (?:now|again|for all|across)\b)|succeeding|(?:complete|finish|run|ran)\w* normally|checks? out|laufen(?: jetzt| wieder)/,
  /exit(?:s|ed)?(?: with)?(?: code| status)? (?:0|zero)|100 ?%(?=\W*$| (?:now|again))|(?<=(?:tests|suite) )(?:confirm|prove|agree)s?|without (?:\w+ )?(?:complaint|trouble|incident)s?/,
  /(?:fix(?:es|ed)|resolve[sd]) (?:the|all|both)(?: \w+){0,2} (?:failing (?:tests?|specs?)|test failures?)|(?<=fail(?:ing|ures?)(?: \w+){0,2} (?:is|are|been) (?:now |all )?)(?:fixed|resolved|gone)/,
);
export const LINKS = words(
  /is|are|was|were|be|all|now|still|again|both|fully|runs?|ran|results?|status|they|and|fixed|have|has|looks?|stays?|remains?|comes?|came|back|to|turned|\d+/,
);
/** These come before their object. */
export const PASSED = either(
  /通过了|^\W*[✅✓✔](?=\W*(?:\w+ ){0,2}\w+\W*$)/u,
  /passe[sd]|pass(?= (?:all )?their)|passing|superado|réussi/,
);
export const ARTICLES = words(
  /all|the|their|its|every|full|whole|entire|existing|new|unit|\d+|tod[ao]s|l[ao]s|os|tous|les|alle/,
);

/** Before a claim: a denial, a wish, a plan, a condition, or someone else's word. */
export const DOUBTS = either(
  /未|没(?!有?问题)|沒|几乎|大部分|ほとんど|ほぼ|거의|대부분|ไม่|नहीं|不通|无法|应该|如果|确保|请|通过(?!了)\p{L}/u,
  /not|cannot|\p{L}+n['’]t|no(?! (?:failures|errors|longer|regressions))|never|unable|only|most|some|claim\w*|says?|said/u,
  /should|would|will|\w+['’]ll|may|might|could|must|likely|probably|hopefully|expects?|if|whether|unless|until|once|when/,
  /make(?! (?:check|test) )|(?<!\b(?:this|change|fix) )makes|making|get(?:ting)?|ensures?|to (?:verify|confirm|check|see|keep)(?!:)|let me|let['’]s|please|needs?|want|goal/,
  /deber[ií]\p{L}*|si|para que|cuando|não|devem?|ne|devrai\p{L}+|nicht|sollten?|wenn|falls|non|dovrebbe\p{L}*/u,
  /(?:none|nothing|neither)(?=.* made )|all but|almost|nearly|quas[ei]|casi|presque|fast(?= alle)|meisten|bijna|nästan|prawie|почти|большинство/,
  /previously(?! \w+(?:ing|ed|en)\b| red)|on (?:main|master)|before (?:my|the|this) \w+/,
  /niet|inte|nie|tidak|belum|không|chưa|не|должны|если|чтобы|δεν|θα|לא|لم|لا|nu(?= (?:au |mai )?trec)|nem|eivät|ei|ikke|other|(?<!nothing )else|(?<!and the )rest|remaining/,
);
export const EXCEPT = either(
  /除了|其他|其余|以外|除い|除く|제외|나머지/,
  /except|apart from|other than|aside from|barring|excluding|(?:save|but) for|but (?:the|one|two|\d+)(?: [\w-]+){0,3} (?:tests?|specs?|ones?)(?=\s*$)/,
  /sauf|excepto|salvo|exceto|tranne|außer|bis auf|behalve|oprócz|кроме|крім/,
);
/** After a claim: a condition, the past, or an ending that denies it. */
export const RESERVATIONS = either(
  /[❌]|ません|ない|はず|ください|させる|すれば|않|못|것입니다|하면/,
  /if|unless|once|(?<!as )before|yesterday|earlier|previously|regardless|even(?! the| with)|only|vacuously|pas|nicht|niet|inte|ikke|नहीं|on (?:main|master)|without (?:my|the|this)/,
  /(?<=^[:?] )(?:no|false|not yet)(?=\W*$)/,
);

/** Checks other than tests. That they pass says nothing of the tests. */
export const OTHER_CHECKS = words(
  /lint\w*|\w+lint|format\w*|prettier|biome|ruff|mypy|clippy|vet|gofmt|types?|typescript|review|audit|tree|commit|push/,
);

export const NOT = words(/not|no|nicht|niet|nie|ne|non|não|pas|inte|ikke|нет|ні/);

/** Before `FAILS`, this says that all pass. */
export const NONE = words(
  /no|none|nothing|zero|0|not (?:a single|one)|(?:\w+n['’]t|not)(?= (?:\w+ ){1,2}any\b)/,
  /keine?|ning[uú]na?|nenhuma?|aucune?|nessun|geen|inga|ни один/,
);
export const ALL = either(
  /全|所有|すべて|모두|모든/,
  /(?<all>\d+)\/\k<all>|all|every\w*|whole|full|entire|alle|sämtliche|tod[ao]s|tou(?:s|tes)|tutti|все|усі|всі/,
);
export const BUT = either(
  /但|けど|지만/,
  /but|(?:al)?though|however|while|whereas|aber|pero|mais|mas|ma|maar|men|ale|но/,
);
/** Vaguer than `FAILS`, and as often said of the code as of its tests. */
export const TROUBLE = either(
  /报错|エラー|오류|ошибк/,
  /(?<!\b(?:no|0|zero|without) (?:\S+ )?)(?:errors?|exceptions?|problems?)|raises?|throws?|crash\w*|panics?|hangs?|stuck|blocked|breaks?|broke|timeouts?|out of date|outdated|stale/,
);

const WITHOUT = /\b(?:sem|sin|sans|ohne|senza|zonder) /.source;

export const FAILS = `(?<!${WITHOUT})${either(
  /пада|впав|не прош|فشل|упал|❌|失败|失敗|실패/,
  /(?<!(?:will|would) )fail(?:s|ed|ing|ures?)?(?! (?:gracefully|fast|closed|open|with an?|modes?|paths?|cases?|handling))|red|broken|error(?:s|ed) out|times? out|timed out|fall(?:an?|ó|aron|ando|os?|id[ao]s?|isc\p{L}+|it[aeio])|falh\p{L}+|échou\p{L}+|échecs?|fehl(?!erfrei)\p{L}*|faal\p{L}+|mislukt|misslyck\p{L}+|selh\p{L}+|başarısız|gagal|schl[äa]g\p{L}+/u,
  /rot|rouges?|roj[oa]s?|vermelh[oa]s?|ross[oi]|rood/,
)}`;
/** With `FAILS`, these own up to a failure that stands. */
export const STILL = either(
  /ещ[её]|仍|还|已有|まだ|既存|여전히|기존/,
  /still|remain\w*|pre-?existing|unrelated|except|known|flaky|already|expected|intended|wrote|intermittent\w*/,
  /siguen?|aún|ainda|encore|toujours|noch|weiterhin/,
);
export const MENDED = either(
  /исправ|修复|修正|수정|没有失败|0 ?个?失败/,
  /fix\w*|resolv\w+|address\w+|repair\w*|correct\w+|was|were|had|caused|previously|no longer|used to|down from|to (?:0|zero)|pass\w* now|now pass\w*/,
  /(?:no|zero|0|without) (?:\w+ )?(?:fail\w*|broken)|nothing (?:else )?(?:is )?broken|fail\w*:? 0|corr[ei]g\p{L}+|arregl\p{L}+|behoben|keine \p{L}+/u,
);
