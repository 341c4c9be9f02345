package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Lexeme;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;

/** Reads TABLESAMPLE, which becomes a query that picks rows by chance. */
final class SampleReader {
    private final Tokens tokens;

    SampleReader(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads from after the word TABLESAMPLE. */
    SqlNode readRest(SqlNode table) {
        boolean inPercent = tokens.acceptAny("BERNOULLI", "SYSTEM");
        boolean hasMethod = inPercent || tokens.accept("RESERVOIR");
        boolean bracketed = tokens.accept("(");
        Lexeme first = tokens.peek();
        SqlNode size = tokens.read(Grammar::UnsignedNumericLiteralOrParam);
        if (tokens.acceptAny("PERCENT", "%", "ROWS")) {
            inPercent = !tokens.previous().is("ROWS");
        } else if (!hasMethod) {
            throw tokens.expected("PERCENT or ROWS");
        }
        if (inPercent
                && size instanceof SqlLiteral share
                && share.getValueAs(BigDecimal.class).doubleValue() > 100) {
            throw tokens.syntaxError(first, "a sample has at most 100 percent");
        }
        if (bracketed) {
            tokens.expect(")");
        }
        List<SqlNode> seed = tokens.accept("REPEATABLE") ? tokens.parenthesized(tokens::expression) : List.of();
        SqlNode chance = Nodes.call("random", first.position(), seed.toArray(SqlNode[]::new));
        List<SqlNode> all = List.of(SqlIdentifier.star(Nodes.NOWHERE));
        SqlNode percentage = Nodes.call("*", Nodes.NOWHERE, chance, Nodes.number(100));
        SqlNode sample = inPercent
                ? Nodes.select(all, table, Nodes.call("<", first.position(), percentage, size))
                : new SqlOrderBy(Nodes.NOWHERE, Nodes.select(all, table, null), SqlNodeList.of(chance), null, size);
        // Spark has the alias after the sample.
        boolean aliased = tokens.accept("AS") || tokens.peek().kind == GrammarConstants.IDENTIFIER;
        String alias = aliased ? tokens.name() : Nodes.nameInFrom(table);
        return alias == null ? sample : Nodes.alias(sample, alias);
    }
}
