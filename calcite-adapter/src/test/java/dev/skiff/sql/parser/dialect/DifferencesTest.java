package dev.skiff.sql.parser.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.parser.lexer.Script;
import dev.skiff.sql.parser.query.Nodes;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A meaning is parsed only when a statement first needs it, so a slip in the table would otherwise wait for a user. */
class DifferencesTest {
    @ParameterizedTest
    @EnumSource(names = {"SPARK", "FLINK"})
    void everyMeaningParsesAndCallsOnlyRulesThatExist(Dialect dialect) {
        List<Form> forms = Difference.all().stream()
                .filter(line -> line.engines().contains(dialect.label()))
                .flatMap(line -> line.forms().stream())
                .toList();
        assertThat(forms)
                .filteredOn(form -> Nodes.any(
                        form.template(),
                        node -> node instanceof SqlCall call
                                && isMissingRule(call.getOperator().getName(), dialect)))
                .isEmpty();
    }

    private static boolean isMissingRule(String called, Dialect dialect) {
        String rule = called.replaceFirst("^\\$", "");
        return !rule.equals(called)
                && !rule.equals("with_names")
                && dialect.forms(rule).isEmpty()
                && dialect.forms(Form.OWN_RULE + rule).isEmpty();
    }

    @Test
    void everyUnlistedFunctionIsFoundAndUsed() {
        for (ScalarFunction function : FunctionCatalog.unlisted()) {
            String name = function.declaration().name();
            assertThat(FunctionCatalog.find(name)).contains(function);
            assertThat(Difference.all()).as(name).anyMatch(line -> line.rule().contains(name + "("));
        }
    }

    @Test
    void everyTraitIsSomeonesAndIsExplained() {
        assertThat(Difference.all().stream()
                        .filter(line -> !line.note().isEmpty())
                        .flatMap(line -> line.trait().stream()))
                .containsExactlyInAnyOrder(Trait.values());
    }

    @Test
    void aScriptIsCutInTheDialectThatItSets() {
        Script script = Script.split("SELECT '\\'; SET SESSION dialect TO 'Spark'; SELECT '\\';'; RESET; SELECT '\\';");
        assertThat(script.statements())
                .extracting(Script.Part::sql)
                .containsExactly(
                        "SELECT '\\'", "SET SESSION dialect TO 'Spark'", "SELECT '\\';'", "RESET", "SELECT '\\'");
    }
}
