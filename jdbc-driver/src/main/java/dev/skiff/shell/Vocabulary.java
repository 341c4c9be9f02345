package dev.skiff.shell;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, functions, databases, tables, and the columns of the tables that the statement names. */
final class Vocabulary implements Completer {
    /** Common words that are not reserved, so the driver does not list them. */
    private static final String UNRESERVED =
            "ADD ALTER ANALYZE ASC BEGIN CALL COLUMN COMMENT COMMIT COMPUTE COPY DATABASE DATABASES DESC DESCRIBE EXPLAIN IF KEY "
                    + "MATCHED NULLS OPTIONS OVERWRITE PARTITIONED PRIMARY RENAME ROLLBACK SHOW STATISTICS STREAM TABLES TBLPROPERTIES TRUNCATE USE VIEW";

    private final Connection connection;
    private final DatabaseMetaData metadata;
    private final Set<String> keywords = new TreeSet<>();
    private final List<String> functions;

    Vocabulary(Connection connection) throws SQLException {
        this.connection = connection;
        metadata = connection.getMetaData();
        keywords.addAll(List.of(metadata.getSQLKeywords().split(",", -1)));
        keywords.addAll(List.of(UNRESERVED.split(" ", -1)));
        functions = names(metadata.getFunctions(null, null, null), "FUNCTION_NAME");
    }

    Set<String> keywords() {
        return keywords;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String word = line.word();
        if (line.wordIndex() == 0 && word.startsWith(".")) {
            ScriptRunner.COMMANDS.forEach(command -> candidates.add(new Candidate(command)));
            return;
        }
        String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
        try (Statement quoting = connection.createStatement()) {
            for (String name : namesFor(qualifier, line.line())) {
                candidates.add(new Candidate(qualifier + quoting.enquoteIdentifier(name, false)));
            }
        } catch (SQLException e) {
            // A warehouse that cannot be listed still has keywords, and the next statement will name the cause.
        }
        if (qualifier.isEmpty() && !word.isEmpty() && !line.line().startsWith(".")) {
            boolean lowerCase = Character.isLowerCase(word.charAt(0));
            Stream.concat(keywords.stream(), functions.stream())
                    .map(name -> lowerCase ? name.toLowerCase(Locale.ROOT) : name.toUpperCase(Locale.ROOT))
                    .distinct()
                    .forEach(name -> candidates.add(new Candidate(name)));
        }
    }

    private Set<String> namesFor(String qualifier, String statement) throws SQLException {
        Set<String> names = new TreeSet<>();
        List<String> databases = names(metadata.getSchemas(), "TABLE_SCHEM");
        for (String database : databases) {
            if (qualifier.equalsIgnoreCase(database + ".")) {
                return new TreeSet<>(tables(database));
            }
        }
        String mentioned = statement.toLowerCase(Locale.ROOT);
        for (String database : databases) {
            boolean isCurrent = database.equals(connection.getSchema());
            if (isCurrent || mentioned.contains(database.toLowerCase(Locale.ROOT))) {
                for (String table : tables(database)) {
                    if (isCurrent && qualifier.isEmpty()) {
                        names.add(table);
                    }
                    if (mentioned.contains(table.toLowerCase(Locale.ROOT))) {
                        names.addAll(names(metadata.getColumns(null, database, table, null), "COLUMN_NAME"));
                    }
                }
            }
        }
        if (qualifier.isEmpty()) {
            names.addAll(databases);
        }
        return names;
    }

    private List<String> tables(String database) throws SQLException {
        return names(metadata.getTables(null, database, null, null), "TABLE_NAME");
    }

    private static List<String> names(ResultSet listing, String column) throws SQLException {
        try (listing) {
            List<String> names = new ArrayList<>();
            while (listing.next()) {
                names.add(listing.getString(column));
            }
            return names;
        }
    }
}
