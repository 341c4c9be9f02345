package dev.skiff.storage.write;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.util.HashMap;
import java.util.Map;

/** Rows of data files, by the name of the file and the position in it. */
public final class RowPositions {
    private final Map<String, DeletionVector.Builder> files = new HashMap<>();

    /** Adds the rows that a vector of file names and one of positions name. */
    public void add(Vector fileNames, Vector positions) {
        BytesVector names = (BytesVector) fileNames.flatten();
        LongVector numbers = (LongVector) positions.flatten();
        DeletionVector.Builder file = null;
        for (int row = 0; row < names.size(); row++) {
            if (file == null || names.compare(row, names, row - 1) != 0) {
                file = files.computeIfAbsent(names.getString(row), name -> new DeletionVector.Builder());
            }
            file.add(numbers.get(row));
        }
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    public Map<String, DeletionVector> byFile() {
        Map<String, DeletionVector> vectors = new HashMap<>();
        files.forEach((name, rows) -> vectors.put(name, rows.build()));
        return vectors;
    }
}
