package dev.skiff.tck;

import java.sql.SQLException;

/** A table with a column of every type, and rows that hold awkward values, plain ones, and only NULL. */
public final class EveryType {
    private EveryType() {}

    /** Creates the table {@code every_type} with its rows, and an empty table {@code copied} of the same columns. */
    public static void create(Skiff skiff) throws SQLException {
        String columns = """
                (b BOOLEAN, ti TINYINT, si SMALLINT, i INT, bi BIGINT, f FLOAT, d DOUBLE, d9 DECIMAL(9, 2), d38 DECIMAL(38, 10),
                 s STRING, bin BYTES, dt DATE, t TIME(3), ts TIMESTAMP(6), ts9 TIMESTAMP(9), ltz TIMESTAMP_LTZ(3),
                 a ARRAY<STRING>, m MAP<INT, ARRAY<DECIMAL(20, 1)>>, r ROW<x DOUBLE, y ROW<z BYTES>>)""";
        skiff.execute(
                "CREATE TABLE every_type " + columns,
                "CREATE TABLE copied " + columns,
                """
                INSERT INTO every_type VALUES
                (TRUE, -128, -32768, -2147483648, -9223372036854775808, 0.1, CAST('NaN' AS DOUBLE), -9999999.99,
                 -1234567890123456789012345678.0123456789, ' "quoted", two
                lines 😀 ', X'00FF', DATE '0001-01-01', TIME '23:59:59.999', TIMESTAMP '1500-03-01 01:02:03.000004',
                 TIMESTAMP '1969-12-31 23:59:59.999999999', TIMESTAMP '2026-11-01 01:30:00.5',
                 ARRAY['', NULL, 'null'], MAP[1, ARRAY[1234567890123456789.5], 2, NULL], ROW(1E-300, ROW(X'01'))),
                (FALSE, 1, 2, 3, 4, 5, 6, 7, 8, '', X'', DATE '9999-12-31', TIME '00:00:00', TIMESTAMP '2026-01-01 00:00:00',
                 TIMESTAMP '2026-01-01 00:00:00', TIMESTAMP '2026-01-01 00:00:00', ARRAY['x'], MAP[3, ARRAY[0]], ROW(NULL, NULL))""",
                "INSERT INTO every_type (s) VALUES (NULL), ('\\N'), ('=1+1'), ('null')");
    }
}
