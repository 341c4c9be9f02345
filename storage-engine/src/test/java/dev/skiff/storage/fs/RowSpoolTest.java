package dev.skiff.storage.fs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RowSpoolTest {
    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void rowsWaitInAFileThatHasNoNameAndSoCannotOutliveTheProcess(@TempDir Path folder) {
        TaskContext context =
                TaskContext.standalone(TaskContext.Settings.defaults().withTempDirectory(folder));
        RowType columns = RowType.of(new Field("secret", StringType.STRING));
        Batch rows = Batch.ofRows(columns.types(), List.of(List.of("a"), List.of("b")));
        try (RowSpool spool = RowSpool.of(BatchReader.of(List.of(rows)), context)) {
            assertThat(folder).isEmptyDirectory();
            assertThat(Batch.concat(columns.types(), spool.read().readAll()).rows())
                    .isEqualTo(rows.rows());
        }
    }
}
