package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlNode;

/** Reads DuckDB's and Spark's statements about variables. */
final class VariableReader {
    private final Tokens tokens;

    VariableReader(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Consumes the word VARIABLE or VAR, unless it is itself a name. */
    boolean acceptKeyword() {
        return !tokens.peek(1).isAny("=", "TO", "DEFAULT", ",")
                && (StatementReader.acceptBeforeMore(tokens, "VARIABLE")
                        || StatementReader.acceptBeforeMore(tokens, "VAR"));
    }

    /** From after DECLARE. */
    Statement declare() {
        boolean replace = tokens.accept("OR", "REPLACE");
        acceptKeyword();
        List<String> names = names(tokens.list(tokens::path));
        if (tokens.at("CURSOR")) {
            throw Tokens.unsupported("Cursors are not supported; a result set streams its rows");
        }
        DataType type = tokens.peek().isAny("DEFAULT", "=") ? null : TypeReader.columnType(tokens);
        Lexeme first = tokens.peek();
        SqlNode value = tokens.acceptAny("DEFAULT", "=") ? tokens.expression() : null;
        if (tokens.all().stream().anyMatch(token -> token.is("?"))) {
            throw tokens.syntaxError(first, "a variable's default cannot have parameters; SET VAR can");
        }
        return new Statement.DeclareVariables(names, replace, type, value);
    }

    /** From after SET and the keyword. Only DuckDB's VARIABLE makes one that is not there. */
    Statement set() {
        boolean mustExist = tokens.previous().is("VAR");
        if (tokens.peek(1).is("TO")) {
            String name = tokens.name();
            tokens.next();
            return new Statement.SetVariables(List.of(name), List.of(tokens.expression()), mustExist);
        }
        RowChangeReader.Assignments set = new RowChangeReader(tokens).assignments();
        return new Statement.SetVariables(names(set.columns()), set.values(), mustExist);
    }

    Statement drop(boolean ifExists) {
        return new Statement.DropVariable(names(List.of(tokens.path())).get(0), ifExists);
    }

    private List<String> names(List<List<String>> paths) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return paths.stream()
                .map(QualifiedName::withoutSession)
                .map(path -> {
                    if (path.size() > 1 || !seen.add(path.get(0))) {
                        throw tokens.syntaxError(
                                tokens.previous(),
                                "'" + String.join(".", path) + "' "
                                        + (path.size() > 1 ? "is not the name of a whole variable" : "is named twice"));
                    }
                    return path.get(0);
                })
                .toList();
    }
}
