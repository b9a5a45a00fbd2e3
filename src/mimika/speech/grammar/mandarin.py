"""Mandarin leaves a question word in its answer's place, and asks yes or no by a particle."""

from mimika.speech import grammar as g
from mimika.speech.lang.mandarin import simplified

_WH = (
    "(?:什么|甚么|谁|哪(?!怕)|(?<![茶好十])几(?![乎何])|多少|怎|为何|如何|何时|何处|啥|干[吗嘛]"
    "|(?<![很太更最许好不])多[大久长远高重])"
    "(?![^,]{0,3}都)(?!也)"  # 什么都 and 谁也 mean "any"
)
_A_NOT_A = r"(?:(?P<a>[^\W不]{1,2})[不没](?P=a)|是否|能否|可否)"
_TAG = "(?<=, )(?:[好对是行][吗吧]|可以吗|不是吗|[好对是行]不[好对是行])[?.]?$"
_OR_NOT = "(?<=[^,_ 也都还并])(?<![我你他她们])(?:没有|没|不)(?=\\?)"  # 你吃了没有？
_ASKS_BY_PARTICLE = "(?<!干)吗(?=[?.!]?$|, [^,]{1,3}$)"
# Words that hold a negative character and negate nothing.
_NOT_NEGATIVE = (
    "不[过但仅管论错久少断然如]|不得不|不客气|不好意思|[对了]不起|差不多|要不(?=然|,)|没错|没准"
    "|[淹沉埋出]没|[特分区告性类级个差识离辨鉴派送道]别|别[人的墅处名]|未[来必婚]|无[论线聊数限比]"
)

GRAMMAR = g.Grammar(
    topics=(
        "(?:至于|关于|对于|说到|说起|提到)[^,]+(?=,)",
        "[^,]{1,12}(?:呢|嘛|来说|而言|的话)(?=,)",
        # A noun that is set before a whole clause: 这本书，我看过。
        "[这那][个些本件位种条张只家部辆首][^,是很不了]{1,6}(?=,)",
        "(?:昨天|今天|明天)(?=,)",  # signers set the time first, as a topic
    ),
    asks=f"(?!.*(?:知道|问|管|论|都|也))(?:.*{_A_NOT_A}|.*{_WH})",
    always_asks=f".*{_ASKS_BY_PARTICLE}",
    questions=(
        (g.YES_NO, _TAG),  # 我们走，好吗？: only the tag asks
        # The particle wins over a question word, which then means "some", or is embedded.
        (g.YES_NO, f"{g.CLAUSE}[^,]*(?:{_ASKS_BY_PARTICLE}|吧\\?)"),
        (g.YES_NO, f"{g.CLAUSE}(?:(?!{_WH})[^,])*{_A_NOT_A}"),
        (g.YES_NO, f"{g.CLAUSE}(?:(?!{_WH})[^,])*(?:知道|记得)[^,]*{_WH}"),
        (g.WH, f"{g.CLAUSE}[^,]*(?:{_WH}|呢\\?)"),  # 你呢？ asks "what about you?"
    ),
    answers=(
        (None, _TAG),
        (None, f"{_A_NOT_A}|{_OR_NOT}"),
        g.assent("没错"),
        (None, _NOT_NEGATIVE),
        (g.NEGATION, "(?:[不没别未无勿甭]|并非)" + g.up_to("但是|可是|而是|因为|所以|就")),
        g.assent("[是对好][的啊呀]?|当然[了啦]?|当然可以|可以|行|嗯"),
    ),
    plain=simplified,
)
