package dev.skiff.storage.read.change;

import dev.skiff.storage.merge.ChangeRule;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.KeyProbe;
import dev.skiff.storage.read.file.RecordReader;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.vector.FlatVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that lead from one set of rows to another. Both come in key order, without retractions. */
final class ChangeReader implements RecordReader {
    private final Side before;
    private final Side after;
    private final List<Integer> keyPositions;
    private final ChangeRule rule;
    private final Records none;

    ChangeReader(RecordReader before, RecordReader after, TableSchema schema, ChangeRule rule) {
        this.keyPositions = schema.keyPositions();
        this.rule = rule;
        this.none = Records.concat(schema.rowType().types(), List.of());
        this.before = new Side(before);
        this.after = new Side(after);
    }

    @Override
    public @Nullable Records next() {
        while (true) {
            before.fill();
            after.fill();
            if (before.rest.size() == 0 && after.rest.size() == 0) {
                return null;
            }
            int beforeCount = before.countKnownTo(after);
            int afterCount = after.countKnownTo(before);
            Records changes = rule.changes(before.take(beforeCount), after.take(afterCount), keyPositions);
            if (changes.size() > 0) {
                return changes;
            }
        }
    }

    @Override
    public void close() {
        try {
            before.reader.close();
        } finally {
            after.reader.close();
        }
    }

    private final class Side {
        private final RecordReader reader;
        private Records rest = none;
        private boolean ended;

        Side(RecordReader reader) {
            this.reader = reader;
        }

        void fill() {
            if (rest.size() == 0 && !ended) {
                Records next = reader.next();
                ended = next == null;
                rest = next == null ? none : next;
            }
        }

        /** How many of the rows here the other side has caught up with. */
        int countKnownTo(Side other) {
            if (other.ended || rest.size() == 0) {
                return rest.size();
            }
            List<FlatVector> keys = keys();
            List<FlatVector> otherKeys = other.keys();
            int otherLast = other.rest.size() - 1;
            int first = KeyProbe.firstNotBelow(keys, -1, rest.size(), otherKeys, otherLast);
            return first < rest.size() && RowSorter.compare(keys, first, otherKeys, otherLast) == 0 ? first + 1 : first;
        }

        private List<FlatVector> keys() {
            return keyPositions.stream()
                    .map(position -> rest.values().column(position).flatten())
                    .toList();
        }

        Records take(int count) {
            Records taken = rest.slice(0, count);
            rest = count == rest.size() ? none : rest.slice(count, rest.size() - count);
            return taken;
        }
    }
}
