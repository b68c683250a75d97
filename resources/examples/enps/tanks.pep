# A first numerical P system: three tanks of water.
# At each step a program takes all that is in its tank and shares it out in the ratio that follows
# the arrow. "3|high + 1|middle" keeps three parts and lets one run down. No water is lost.
tanks = {
    H = {Garden, Roof, Barrel};
    structure = [Garden [Roof ]Roof [Barrel ]Barrel ]Garden;

    Garden = {
        var = {pond};
        var0 = (0);
        pr = {pond -> 9|pond + 1|high};    # a pump lifts a tenth back up
    };

    Roof = {
        var = {high};
        var0 = (100);
        pr = {high -> 3|high + 1|middle};
    };

    Barrel = {
        var = {middle};
        var0 = (0);
        pr = {middle -> 4|middle + 1|pond};
    };
}
