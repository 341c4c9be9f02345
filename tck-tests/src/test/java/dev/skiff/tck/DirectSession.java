package dev.skiff.tck;

import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.session.Session;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** SQL without the driver, so that a test can choose the file system. It serves columns of numbers and text. */
public record DirectSession(Session session, List<String> warnings) implements AutoCloseable {
    public static DirectSession open(FileIo io, Path warehouse, Map<String, String> settings) {
        return new DirectSession(
                Session.open(io, Location.of(warehouse), SessionSettings.of(settings)),
                Collections.synchronizedList(new ArrayList<>()));
    }

    /** Returns the update count. */
    public long execute(String sql) {
        Outcome outcome = run(sql);
        if (outcome instanceof Outcome.Rows rows) {
            drain(rows);
            return 0;
        }
        return ((Outcome.Count) outcome).rows();
    }

    /** The rows, sorted, in the form of {@link RowText}. */
    public List<String> query(String sql) {
        return drain((Outcome.Rows) run(sql));
    }

    @Override
    public void close() {
        session.close();
    }

    private Outcome run(String sql) {
        TaskContext context = session.newContext(new Cancellation(), warnings::add);
        return session.prepare(sql, context).execute(List.of(), 0, context);
    }

    private static List<String> drain(Outcome.Rows result) {
        List<String> rows = new ArrayList<>();
        try (BatchReader batches = result.batches()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                batch.rows().forEach(row -> rows.add(RowText.of(row)));
            }
        }
        Collections.sort(rows);
        return rows;
    }
}
