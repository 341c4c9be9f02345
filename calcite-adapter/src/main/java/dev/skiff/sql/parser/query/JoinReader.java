package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.lexer.QueryForms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads joins that are nested without parentheses, as in {@code a LEFT JOIN b JOIN c ON x ON y}. */
public final class JoinReader {
    private final Tokens tokens;

    /** Where the conditions begin that belong to the joins around the one being read, innermost first. */
    private final Deque<Integer> outerConditions = new ArrayDeque<>();

    private @Nullable Set<SqlParserPos> asOfPositions;

    public JoinReader(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The right side of a join, given its first table. To the grammar an ASOF join is a NATURAL one. */
    public SqlNode restOfRightSide(SqlLiteral natural, SqlLiteral type, SqlNode first) {
        if (!natural.booleanValue()) {
            return type.getValueAs(JoinType.class) == JoinType.CROSS ? first : withNestedJoins(first);
        }
        if (asOfPositions == null) {
            asOfPositions = QueryForms.positionsOf(QueryForms.ASOF, tokens.all());
        }
        return asOfPositions.contains(natural.getParserPosition())
                ? Construct.NEAREST.call(first.getParserPosition(), withNestedJoins(first))
                : first;
    }

    private SqlNode withNestedJoins(SqlNode first) {
        boolean atJoin = tokens.peek()
                .isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "SEMI", "ANTI", "OUTER");
        int condition = atJoin ? leftOverCondition() : -1;
        SqlNode right = first;
        outerConditions.push(condition);
        while (tokens.peek().index < condition) {
            SqlNode left = right;
            right = tokens.read(grammar -> grammar.JoinTable(left));
        }
        outerConditions.pop();
        return right;
    }

    public boolean atOuterCondition() {
        return outerConditions.contains(tokens.peek().index);
    }

    public void checkTableCount(@Nullable SqlNode from) {
        List<@Nullable SqlNode> pending = new ArrayList<>(Collections.singletonList(from));
        for (int tables = 0; !pending.isEmpty(); ) {
            if (pending.remove(pending.size() - 1) instanceof SqlJoin join) {
                pending.add(join.getLeft());
                pending.add(join.getRight());
            } else {
                checkTableCount(++tables);
            }
        }
    }

    /** The index of the ON or USING that the following joins leave over; -1 if this is a join without a condition. */
    private int leftOverCondition() {
        int open = 1;
        int depth = 0;
        boolean needsCondition = true;
        for (int i = 0; ; i++) {
            Lexeme token = tokens.peek(i);
            depth += token.isAny("(", "[") ? 1 : token.isAny(")", "]") ? -1 : 0;
            if (depth < 0
                    || token.form == Form.END
                    || (depth == 0 && token.isAny(",", "WHERE", "GROUP", "ORDER", "SELECT"))) {
                return -1;
            }
            if (depth == 0 && token.isAny("ON", "USING") && --open == 0) {
                return token.index;
            }
            if (depth == 0 && token.isAny("CROSS", "NATURAL", "JOIN", "APPLY")) {
                open += token.is("JOIN") && needsCondition ? 1 : 0;
                needsCondition = token.isAny("JOIN", "APPLY") || token.image.equals(QueryForms.ASOF);
                checkTableCount(open);
            }
        }
    }

    private void checkTableCount(int tables) {
        if (tables > SqlParser.MAX_JOINED) {
            throw tokens.limitExceeded(tokens.previous(), "joins more than " + SqlParser.MAX_JOINED + " tables");
        }
    }
}
