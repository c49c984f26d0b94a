"""Evaluates arithmetic from its syntax tree, so that no expression can run code."""

import ast
import operator
from fractions import Fraction

MAX_BITS = 10_000


def power(base, exponent):
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator != 1 or bits * abs(exponent) > MAX_BITS:
        raise ValueError("an exponent must be whole, and the result of moderate size")
    return base**exponent


OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def value_of(node):
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        return Fraction(str(node.value))
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))
    if isinstance(node, ast.UnaryOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](value_of(node.operand))
    raise ValueError("only numbers, brackets and + - * / % ** are understood")


def evaluate(expression):
    value = value_of(ast.parse(expression.strip(), mode="eval").body)
    return int(value) if value.denominator == 1 else float(value)
