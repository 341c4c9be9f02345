package dev.skiff.shell;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What printing needs to know about a result's column. */
record Column(String label, Kind kind, int displaySize) {
    enum Kind {
        NUMBER,
        /** Booleans and nested values, whose text is JSON already. */
        JSON,
        TEXT
    }

    static List<Column> of(ResultSetMetaData result) throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            int type = result.getColumnType(i);
            boolean isJson = type == Types.BOOLEAN
                    || type == Types.ARRAY
                    || type == Types.STRUCT
                    || result.getColumnTypeName(i).equals("VARIANT")
                    || result.getColumnClassName(i).equals(Map.class.getName());
            Kind kind = result.isSigned(i) ? Kind.NUMBER : isJson ? Kind.JSON : Kind.TEXT;
            columns.add(new Column(result.getColumnLabel(i), kind, result.getColumnDisplaySize(i)));
        }
        return columns;
    }
}
