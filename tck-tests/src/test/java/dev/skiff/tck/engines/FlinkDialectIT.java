package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under the dialect flink, Skiff gives Flink's answers. */
class FlinkDialectIT {
    @Test
    void ourExpressionsGiveFlinksAnswers(@TempDir Path folder) throws Exception {
        try (Oracle oracle = new Oracle("flink", "FlinkAnswers", folder)) {
            assertThat(Report.write("flink-dialect.txt", oracle.differences(Questions.of("flink"))))
                    .isEmpty();
        }
    }
}
