package dev.skiff.storage.write.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.catalog.files.Warehouse;
import dev.skiff.storage.fs.LocalFileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.TableTransaction;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedKeyPagesTest {
    @TempDir
    Path folder;

    @Test
    void aKeyThatIsEncodedOnceGivesTheSameFile() throws IOException {
        Random random = new Random(3);
        List<List<Object>> rows = IntStream.range(0, 3000)
                .mapToObj(row ->
                        Arrays.<Object>asList(row % 7 == 0 ? null : row, "é" + random.nextInt(9), random.nextLong()))
                .toList();

        assertThat(write("shared", rows, Set.of())).isEqualTo(write("apart", rows, Set.of(FastPath.SHARED_KEY_PAGES)));
    }

    private byte[] write(String name, List<List<Object>> rows, Set<FastPath> disabled) throws IOException {
        TaskContext context =
                TaskContext.standalone(TaskContext.Settings.defaults().withDisabled(disabled));
        List<Field> columns = List.of(
                new Field("v", SimpleType.INT), new Field("s", StringType.STRING), new Field("n", SimpleType.BIGINT));
        Map<String, String> options =
                Map.of("bucket", "1", "parquet.page.row.count.limit", "100", "file.block-size", "20kb");
        Table table = Warehouse.open(new LocalFileIo(), Location.of(folder.resolve(name)))
                .createTable(
                        new TableName("default", "t"),
                        new TableDefinition(columns, List.of(), List.of("s", "n"), options, null));
        TableTransaction transaction = TableTransaction.begin(table.store(), context);
        try (TableWriter writer = transaction.newWriter(Map.of(), context)) {
            writer.insert(Batch.ofRows(table.schema().rowType().types(), rows));
            writer.finish();
        }
        transaction.commit(context);
        try (Stream<Path> files = Files.walk(folder.resolve(name))) {
            return Files.readAllBytes(files.filter(file -> file.toString().endsWith(".parquet"))
                    .findAny()
                    .orElseThrow());
        }
    }
}
