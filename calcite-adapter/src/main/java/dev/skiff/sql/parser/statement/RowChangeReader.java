package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.MergeClause.Action;
import dev.skiff.sql.parser.MergeClause.Match;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.QueryReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Reads the statements that change stored rows, and what INSERT shares with them, each from after its first word. */
final class RowChangeReader {
    private final Tokens tokens;

    RowChangeReader(Tokens tokens) {
        this.tokens = tokens;
    }

    @Nullable
    List<String> columnNames(Target target) {
        return tokens.at("(") && !tokens.atQuery() ? tokens.parenthesized(() -> assigned(target)) : null;
    }

    List<@Nullable SqlNode> row() {
        return tokens.parenthesized(this::valueOrDefault);
    }

    private @Nullable SqlNode valueOrDefault() {
        return !tokens.peek(1).is(".") && tokens.accept("DEFAULT") ? null : tokens.expression();
    }

    /** Reads {@code (column = value, ...)}. A dynamic column, which has no value, is left out. */
    static List<Assignment> partition(Tokens tokens, boolean allowDynamic) {
        return tokens.parenthesized(() -> {
            String column = tokens.name();
            if (allowDynamic && !tokens.at("=")) {
                return new Assignment(column, null);
            }
            tokens.expect("=");
            return new Assignment(column, tokens.expression());
        });
    }

    Statement update() {
        Target target = target(true);
        tokens.expect("SET");
        Assignments set = assignments();
        SqlNode from = tokens.accept("FROM") ? tokens.read(Grammar::FromClause) : null;
        SqlNode where = where();
        if (from == null) {
            return new Statement.Update(target, set.columns(), set.values(), where);
        }
        SqlNode on = where == null ? SqlLiteral.createBoolean(true, Nodes.NOWHERE) : where;
        return new Statement.Merge(target, from, on, List.of(set.asClause(Match.BOTH, null)));
    }

    /** The list after SET. */
    record Assignments(List<List<String>> columns, List<@Nullable SqlNode> values) {
        MergeClause asClause(Match match, @Nullable SqlNode condition) {
            return new MergeClause(match, condition, Action.UPDATE, columns, values);
        }
    }

    Assignments assignments() {
        Assignments all = new Assignments(new ArrayList<>(), new ArrayList<>());
        do {
            Lexeme first = tokens.peek();
            boolean several = first.is("(");
            List<List<String>> columns = several ? tokens.parenthesized(tokens::path) : List.of(tokens.path());
            if (tokens.at("[")) {
                throw Tokens.unsupported("An element of an ARRAY or MAP cannot be set; set the whole collection");
            }
            tokens.expect("=");
            all.columns().addAll(columns);
            if (!several) {
                all.values().add(valueOrDefault());
                continue;
            }
            List<@Nullable SqlNode> values =
                    tokens.at("(") && tokens.peek(1).isAny("SELECT", "WITH") ? columnsOfSubquery() : row();
            if (values.size() != columns.size()) {
                throw tokens.syntaxError(first, columns.size() + " columns are set to " + values.size() + " values");
            }
            all.values().addAll(values);
        } while (tokens.accept(","));
        return all;
    }

    /** Reads {@code (SELECT x, y ...)}, as a subquery for each of its columns. */
    private List<@Nullable SqlNode> columnsOfSubquery() {
        Lexeme first = tokens.next();
        SqlNode query = tokens.read(Grammar::WholeQuery);
        tokens.expect(")");
        if (!(QueryReader.firstLeaf(query) instanceof SqlSelect select)
                || select.getSelectList().stream().anyMatch(QueryReader::isStar)) {
            throw tokens.syntaxError(first, "a subquery that sets several columns must list its values");
        }
        List<SqlNode> names = IntStream.range(0, select.getSelectList().size())
                .<SqlNode>mapToObj(i -> Nodes.name("$" + i))
                .toList();
        List<SqlNode> aliased = new ArrayList<>(List.of(query, Nodes.name("$row")));
        aliased.addAll(names);
        SqlNode from = SqlStdOperatorTable.AS.createCall(first.position(), aliased);
        List<@Nullable SqlNode> values = new ArrayList<>();
        names.forEach(name -> values.add(Nodes.select(List.of(name), from, null)));
        return values;
    }

    /** Tools qualify the column that they fill, by the alias or the table. */
    private String assigned(Target target) {
        Lexeme first = tokens.peek();
        List<String> path = tokens.path();
        String qualifier = path.size() == 1 ? target.alias() : path.get(path.size() - 2);
        if (!qualifier.equalsIgnoreCase(target.alias())
                && !qualifier.equalsIgnoreCase(target.name().name())) {
            throw tokens.syntaxError(
                    first, "only whole columns of " + target.alias() + " are inserted; give the whole ROW");
        }
        return path.get(path.size() - 1);
    }

    Statement delete() {
        tokens.expect("FROM");
        Target target = target(true);
        SqlNode using = tokens.accept("USING") ? tokens.read(Grammar::FromClause) : null;
        return new Statement.Delete(target, using, where());
    }

    @Nullable
    SqlNode where() {
        SqlNode condition = tokens.accept("WHERE") ? tokens.expression() : null;
        refuseReturning();
        return condition;
    }

    void refuseReturning() {
        if (tokens.at("RETURNING")) {
            throw Tokens.unsupported("RETURNING is not supported; a statement that changes rows returns their number");
        }
    }

    Statement truncate() {
        tokens.accept("TABLE");
        Target target = target(false);
        return new Statement.Truncate(
                target, tokens.accept("PARTITION") ? List.of(partition(tokens, false)) : List.of(), false);
    }

    Statement merge() {
        tokens.expect("INTO");
        Target target = target(true);
        tokens.expect("USING");
        SqlNode source = tokens.read(Grammar::TableRef);
        tokens.expect("ON");
        SqlNode on = tokens.expression();
        List<MergeClause> clauses = new ArrayList<>();
        do {
            clauses.add(mergeClause(target));
        } while (tokens.at("WHEN"));
        refuseReturning();
        return new Statement.Merge(target, source, on, clauses);
    }

    private MergeClause mergeClause(Target target) {
        tokens.expect("WHEN");
        boolean matched = !tokens.accept("NOT");
        tokens.expect("MATCHED");
        Match match = matched
                ? Match.BOTH
                : !tokens.accept("BY", "TARGET") && tokens.accept("BY", "SOURCE")
                        ? Match.ONLY_TARGET
                        : Match.ONLY_SOURCE;
        SqlNode condition = tokens.accept("AND") ? tokens.expression() : null;
        tokens.expect("THEN");
        if (tokens.accept("DO", "NOTHING")) {
            return new MergeClause(match, condition, Action.NOTHING, List.of(), List.of());
        }
        if (match == Match.ONLY_SOURCE) {
            tokens.expect("INSERT");
            if (tokens.accept("*")) {
                return new MergeClause(match, condition, Action.INSERT, null, null);
            }
            List<String> columns = columnNames(target);
            tokens.expect("VALUES");
            List<List<String>> paths =
                    columns == null ? null : columns.stream().map(List::of).toList();
            return new MergeClause(match, condition, Action.INSERT, paths, row());
        }
        if (tokens.accept("DELETE")) {
            return new MergeClause(match, condition, Action.DELETE, List.of(), List.of());
        }
        if (!tokens.accept("UPDATE", "SET")) {
            throw tokens.expected("UPDATE SET or DELETE");
        }
        return matched && tokens.accept("*")
                ? new MergeClause(match, condition, Action.UPDATE, null, null)
                : assignments().asClause(match, condition);
    }

    Target target(boolean allowAlias) {
        QualifiedName name = tokens.qualifiedName();
        Map<String, String> hints = Hints.take(tokens);
        boolean aliased = allowAlias
                && (tokens.accept("AS")
                        || (tokens.peek().kind == GrammarConstants.IDENTIFIER && !tokens.at("RETURNING")));
        String alias = aliased ? tokens.name() : name.name();
        Hints.takeInto(hints, tokens);
        return new Target(name, hints, alias);
    }
}
