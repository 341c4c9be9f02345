package dev.skiff.shell;

import dev.skiff.jdbc.SqlScript;
import java.time.Instant;
import org.jline.reader.impl.history.DefaultHistory;

/** A history without the statements that hold a secret. With stars in its place, one would be wrong when it is recalled. */
final class DiscreetHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
        if (SqlScript.withoutSecrets(line).equals(line)) {
            super.add(time, line);
        }
    }
}
