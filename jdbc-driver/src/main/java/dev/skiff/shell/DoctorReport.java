package dev.skiff.shell;

import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Writes the findings of {@code sys.doctor} as text, since a table's columns would cut the cures short. */
final class DoctorReport {
    private DoctorReport() {}

    /** Reads the rows of the call, which come table by table. */
    static long write(ResultSet findings, PrintWriter out) throws SQLException {
        String table = null;
        long count = 0;
        for (; findings.next(); count++) {
            String name = findings.getString("table_name");
            if (!name.equals(table)) {
                out.println((table == null ? "" : System.lineSeparator()) + DisplayText.escape(name));
                table = name;
            }
            long files = findings.getLong("files");
            String share = findings.wasNull()
                    ? ""
                    : " (" + DisplayText.count(files, "file") + ", "
                            + DisplayText.count(findings.getLong("bytes"), "byte") + ")";
            out.println(
                    DisplayText.escape("  " + DisplayText.pad(findings.getString("severity"), "warning".length(), false)
                            + "  " + findings.getString("finding") + share + ": " + findings.getString("detail")));
            String cure = findings.getString("cure");
            if (cure != null) {
                cure.lines().forEach(line -> out.println("             " + DisplayText.escape(line)));
            }
        }
        return count;
    }
}
