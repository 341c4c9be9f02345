package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What is public stays so in every later release, so nothing may become public unnoticed. */
class PublicApiTest {
    @Test
    void thePublicTypesAreThoseThatTheDocsName() throws IOException {
        String page = Files.readString(Path.of("../docs/jdbc.md"));
        List<String> named = Pattern.compile("`([A-Z][\\w.]+)`(?=,| \\|)")
                .matcher(page.substring(page.indexOf("## The public API")))
                .results()
                .map(name -> "dev.skiff.jdbc." + name.group(1).replace('.', '$'))
                .toList();

        assertThat(publicTypes("dev.skiff.jdbc")).containsExactlyInAnyOrderElementsOf(named);
        assertThat(publicTypes("dev.skiff.shell")).containsExactly("dev.skiff.shell.Shell");
    }

    private static List<String> publicTypes(String packageName) {
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages(packageName).stream()
                        .filter(PublicApiTest::isPublic)
                        .map(JavaClass::getName)
                        .distinct()
                        .toList();
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(PublicApiTest::isPublic).orElse(true);
    }
}
