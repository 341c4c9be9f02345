package dev.skiff.tck;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Modules and packages depend one way: each imports only those before it. */
class LayeringTest {
    private static final List<String> STORAGE = packages(
            "storage",
            "error codec type vector predicate task sort fs format source option row schema manifest snapshot index bucket scan "
                    + "iceberg merge read auth write compact commit maintain transaction doctor stream table catalog");
    private static final List<String> EXECUTOR =
            packages("sql", "function expression hash spill operator pipeline transfer");
    private static final List<String> FRONT_END = packages("sql", "schema parser planner lowering command session");
    private static final List<String> ADAPTER = List.of("dev.skiff.sql.adapter..", "dev.skiff.calcite..");
    private static final List<String> DRIVER =
            List.of("dev.skiff.jdbc..", "dev.skiff.shell..", "dev.skiff.framework..");
    private static final List<String> LAYERS = Stream.of(STORAGE, EXECUTOR, FRONT_END, ADAPTER, DRIVER)
            .flatMap(List::stream)
            .toList();
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/dev/skiff/tck/"))
            .importPackages("dev.skiff");

    @Test
    void everyClassIsInALayer() {
        classes().should().resideInAnyPackage(array(LAYERS)).check(PRODUCT);
    }

    @Test
    void aPackageImportsOnlyThoseBeforeIt() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(array(LAYERS.subList(i + 1, LAYERS.size())))
                    .check(PRODUCT);
        }
    }

    @Test
    void onlyTheFrontEndAndTheAdapterKnowCalcite() {
        noClasses()
                .that()
                .resideOutsideOfPackages(array(FRONT_END))
                .and()
                .resideOutsideOfPackages(array(ADAPTER))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.calcite..")
                .check(PRODUCT);
    }

    /** The rest of the front end knows Calcite's parse trees. A type in one must declare a method that takes the validator. */
    @Test
    void onlyTheBridgeAndTheAdapterKnowCalcitesValidatorAndAlgebra() {
        noClasses()
                .that()
                .resideOutsideOfPackages(array(ADAPTER))
                .and()
                .resideOutsideOfPackages("dev.skiff.sql.planner.calcite", "dev.skiff.sql.parser.generated")
                .and()
                .doNotHaveSimpleName("DataTypeSpec")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "org\\.apache\\.calcite\\.(jdbc|plan|prepare|rel|rex|schema|sql2rel|tools|sql\\.validate)"
                                + "\\.(?!\\w*Conformance$).*")
                .check(PRODUCT);
    }

    @Test
    void theDriverRunsNothingOnCalcitesExecutorAndNeedsNoAdapter() {
        noClasses()
                .that()
                .resideOutsideOfPackages(array(ADAPTER))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.calcite.adapter.enumerable..", ADAPTER.get(0), ADAPTER.get(1))
                .check(PRODUCT);
    }

    @Test
    void theShellUsesOnlyTheDriver() {
        noClasses()
                .that()
                .resideInAPackage("dev.skiff.shell..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.skiff.storage..", "dev.skiff.sql..")
                .check(PRODUCT);
    }

    /** A framework loads its plug-in in every host that has the jar, whichever database that host uses. */
    @Test
    void aPlugInLoadsNothingOfTheDriver() {
        noClasses()
                .that()
                .resideInAPackage("dev.skiff.framework..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(array(LAYERS.subList(0, LAYERS.size() - 1)))
                .check(PRODUCT);
    }

    private static List<String> packages(String module, String names) {
        return Stream.of(names.split(" "))
                .map(name -> "dev.skiff." + module + "." + name + "..")
                .toList();
    }

    private static String[] array(List<String> names) {
        return names.toArray(String[]::new);
    }
}
