# A sweep: the Mandelbrot set. Each instance squares x + iy and adds a + ib, until it escapes.
mandelbrot = {
    H = {Plane, Point};
    structure = [Plane [Point ]Point ]Plane;

    Plane = {
        var = {x, y};
        E = {always};
        E0 = (1000);
        pr = {x*x - y*y + a [always -> ] 1|x};
        pr = {2*x*y + b [always -> ] 1|y};
    };

    Point = {
        var = {a, b};
        var0 = (-0.7, 0.25);
        E = {keep};
        E0 = (1000);
        pr = {a [keep -> ] 1|a};    # what is read is consumed, so it must be given back
        pr = {b [keep -> ] 1|b};
    };
}
#@ across a=-2:0.6:650
#@ up b=-1.2:1.2:500
#@ show step
#@ until x*x + y*y > 4
