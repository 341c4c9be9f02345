package dev.skiff.sql.function.core;

/** The sections of the function reference. */
public enum Category {
    OPERATOR("Operators"),
    CONDITIONAL("Conditions"),
    CONVERSION("Conversions"),
    NUMERIC("Numbers"),
    STRING("Strings"),
    PATTERN("Patterns"),
    ENCODING("Hashes and encodings"),
    DATE_TIME("Dates and times"),
    ARRAY("Arrays"),
    MAP("Maps and rows"),
    JSON("JSON"),
    VARIANT("VARIANT"),
    RECORD("JSON and CSV with a schema"),
    XML("XML"),
    SYSTEM("System"),
    LAMBDA("Functions that take a lambda");

    private final String title;

    Category(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
