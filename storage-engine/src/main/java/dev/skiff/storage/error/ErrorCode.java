package dev.skiff.storage.error;

/** The kinds of failure that a caller may want to tell apart, each with its standard SQLSTATE. */
public enum ErrorCode {
    SYNTAX_ERROR("42601"),
    /** A statement that parses but has no meaning, such as an aggregate in WHERE. */
    INVALID_STATEMENT("42000"),
    TYPE_MISMATCH("42804"),
    UNKNOWN_DATABASE("3F000"),
    UNKNOWN_TABLE("42S02"),
    UNKNOWN_COLUMN("42S22"),
    UNKNOWN_FUNCTION("42883"),
    /** A snapshot, tag, branch, partition, consumer or procedure that does not exist. */
    UNKNOWN_OBJECT("42704"),
    ALREADY_EXISTS("42710"),
    NOT_EMPTY("2BP01"),
    INVALID_NAME("42602"),
    INVALID_DEFINITION("42P16"),
    /** A bad table option, hint, setting or argument of a function or procedure. */
    INVALID_ARGUMENT("22023"),
    INVALID_CAST("22018"),
    INVALID_DATETIME("22007"),
    NUMERIC_OVERFLOW("22003"),
    DIVISION_BY_ZERO("22012"),
    VALUE_TOO_LONG("22001"),
    /** A file that a user asked to load does not have the form that was stated. */
    MALFORMED_INPUT("22P04"),
    NULL_NOT_ALLOWED("23502"),
    DUPLICATE_KEY("23505"),
    TOO_MANY_ROWS("21000"),
    MISSING_PARAMETER("07001"),
    UNSUPPORTED("0A000"),
    LIMIT_EXCEEDED("54000"),
    OUT_OF_MEMORY("53200"),
    READ_ONLY("25006"),
    ACCESS_DENIED("42501"),
    INVALID_TRANSACTION_STATE("25000"),
    UNKNOWN_SAVEPOINT("3B001"),
    /** Another writer changed what this one depended on; nothing was committed, and running it again may work. */
    CONFLICT("40001"),
    /** The commit may or may not have landed, so its files must be kept. */
    COMMIT_UNKNOWN("40003"),
    /** The change is not safe beside a job that is writing the table. */
    IN_USE("55006"),
    CANCELLED("57014"),
    TIMEOUT("HYT00"),
    IO_ERROR("58030"),
    FILE_NOT_FOUND("58P01"),
    CORRUPT_FILE("XX001"),
    /** A bug in Skiff. */
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }

    /** Whether a value is at fault, as opposed to the statement or the machine. */
    public boolean blamesValue() {
        return sqlState.startsWith("22");
    }
}
