package dev.skiff.tck.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.options.ConfigOption;
import org.junit.jupiter.api.Test;

/** Only the integration profile fetches Paimon's connector for Flink. */
class FlinkOptionsIT {
    @Test
    void everyOptionOfTheConnectorIsDeclaredAsItHasIt() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String jar : JavaProcess.classPath("flink").split(File.pathSeparator)) {
            jars.add(Path.of(jar).toUri().toURL());
        }
        try (URLClassLoader flink =
                new URLClassLoader(jars.toArray(URL[]::new), getClass().getClassLoader())) {
            List<ConfigOption<?>> options =
                    PaimonOptions.of(flink.loadClass("org.apache.paimon.flink.FlinkConnectorOptions"));
            assertThat(options).isNotEmpty();
            assertThat(PaimonOptions.differences(options)).isEmpty();
        }
    }
}
