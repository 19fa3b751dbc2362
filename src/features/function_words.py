"""English words that carry grammar and not subject. Contractions count as their parts, as `split_words` cuts them."""

FUNCTION_WORDS = frozenset(
    b"""a about above across after again against ago ain all almost along already also although always am among an and
    another any anybody anyone anything are aren around as at away back be because been before behind being below
    between both but by can cannot could couldn d did didn do does doesn doing don down during each either else enough
    even ever every everybody everyone everything few for from had hadn has hasn have haven having he her here hers
    herself him himself his how i if in inside into is isn it its itself just ll m many may maybe me might mine more
    most much must my myself neither never no nobody none nor not nothing now of off on once one only onto or other
    our ours ourselves out over own quite rather re s same shall she should shouldn since so some somebody someone
    something still such t than that the their theirs them themselves then there these they this those though
    through till to too toward towards under until up upon us ve very was wasn we were weren what whatever when where
    whether which while who whom whose why will with within without won would wouldn yet you your yours
    yourself""".split()
)
INTERJECTIONS = frozenset(
    b"""aah ah aha ahh alas aw aye bye eh er goodbye gosh ha hello hey hi hm hmm ho huh mm mmm nah nope oh ohh ok okay
    ooh oops ow please shh uh um well whoa wow yeah yep yes yo""".split()
)
