package dev.skiff.tck.interop;

import dev.skiff.tck.RowText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;

/** Iceberg's own library on the folder that holds a table's {@code metadata}. Rows are sorted, in the form of {@link RowText}. */
public record Iceberg(Table table) {
    public static Iceberg open(Path folder) {
        return new Iceberg(new HadoopTables(new Configuration()).load(folder.toString()));
    }

    public List<String> rows() {
        return rows(IcebergGenerics.read(table));
    }

    List<String> rowsWhere(Expression filter) {
        return rows(IcebergGenerics.read(table).where(filter));
    }

    List<String> rowsOfTag(String tag) {
        return rowsAt(table.refs().get(tag).snapshotId());
    }

    public List<String> rowsAt(long snapshot) {
        return rows(IcebergGenerics.read(table).useSnapshot(snapshot));
    }

    public List<Long> snapshotIds() {
        List<Long> ids = new ArrayList<>();
        table.snapshots().forEach(snapshot -> ids.add(snapshot.snapshotId()));
        return ids.stream().sorted().toList();
    }

    /** The names of the lists and manifests that the snapshots use. */
    Set<String> namedFiles() {
        List<String> paths = new ArrayList<>();
        table.snapshots().forEach(snapshot -> {
            paths.add(snapshot.manifestListLocation());
            snapshot.allManifests(table.io()).forEach(manifest -> paths.add(manifest.path()));
        });
        return paths.stream()
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .collect(Collectors.toSet());
    }

    /** Under deletion vectors, the library leaves the row's position at the end of each record. */
    private static List<String> rows(IcebergGenerics.ScanBuilder scan) {
        List<String> rows = new ArrayList<>();
        try (CloseableIterable<Record> records = scan.build()) {
            records.forEach(record -> rows.add(RowText.of(fields(record))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows.stream().sorted().toList();
    }

    private static List<Object> fields(Record record) {
        return IntStream.range(0, record.size())
                .filter(i -> !record.struct().fields().get(i).name().equals("_pos"))
                .mapToObj(i -> plain(record.get(i)))
                .toList();
    }

    private static Object plain(Object value) {
        if (value instanceof Record record) {
            return new RowText.Fields(fields(record));
        }
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return value instanceof OffsetDateTime instant ? instant.toLocalDateTime() : value;
    }
}
