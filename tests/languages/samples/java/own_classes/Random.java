class Random {
    int next() {
        return 4;
    }
}

class Date {
    public String toString() {
        return "own date";
    }
}

class Math {
    static String random() {
        return "own random";
    }
}
