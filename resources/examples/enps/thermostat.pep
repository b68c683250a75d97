# An enzymatic system: a thermostat.
# A program with an enzyme fires only while the enzyme is greater than the least of the variables
# that the program reads. Here the enzyme is the wanted temperature, so the burner runs only while
# the room is colder than that. Change "wanted" while it runs.
thermostat = {
    H = {House, Boiler, Radiator};
    structure = [House [Boiler ]Boiler [Radiator ]Radiator ]House;

    House = {
        var = {room};
        var0 = (14);
        pr = {0.9*room + 0.8 -> 1|room};    # it cools towards the 8 degrees outside
    };

    Boiler = {
        E = {wanted};
        E0 = (20);
        pr = {0*room + 3 [wanted -> ] 1|heat};
    };

    Radiator = {
        var = {heat};
        var0 = (0);
        pr = {heat -> 1|heat + 1|room};
    };
}
