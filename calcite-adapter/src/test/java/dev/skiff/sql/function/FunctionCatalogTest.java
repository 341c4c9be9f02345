package dev.skiff.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.operator.GroupFunction;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FunctionCatalogTest {
    /** The rarely used families list their names a second time. */
    @Test
    void everyNameFindsItsFunction() {
        for (ScalarFunction function : FunctionCatalog.all()) {
            function.declaration()
                    .names()
                    .forEach(name ->
                            assertThat(FunctionCatalog.find(name)).as(name).contains(function));
        }
        for (GroupFunction function : GroupFunction.all()) {
            function.declaration()
                    .names()
                    .forEach(name ->
                            assertThat(GroupFunction.find(name)).as(name).contains(function));
        }
    }

    @Test
    void aRareFamilyIsLoadedOnlyForOneOfItsNames() throws IOException, ReflectiveOperationException {
        List<String> loaded = new ArrayList<>();
        URL classes =
                FunctionCatalog.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader fresh =
                new URLClassLoader(new URL[] {classes}, getClass().getClassLoader()) {
                    @Override
                    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                        if (!name.startsWith("dev.skiff.sql.")) {
                            return super.loadClass(name, resolve);
                        }
                        loaded.add(name.substring(name.lastIndexOf('.') + 1));
                        Class<?> known = findLoadedClass(name);
                        return known == null ? findClass(name) : known;
                    }
                }) {
            Method find = fresh.loadClass(FunctionCatalog.class.getName()).getMethod("find", String.class);
            find.invoke(null, "no_such_function");
            assertThat(loaded).doesNotContain("ComposedFunction", "RecordFunction", "CipherFunction", "XmlFunction");

            find.invoke(null, "xpath");
            assertThat(loaded).contains("XmlFunction").doesNotContain("ComposedFunction", "CipherFunction");
        }
    }
}
