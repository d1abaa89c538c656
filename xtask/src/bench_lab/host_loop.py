"""The loops of host_loop.cu, line for line. They are in a function, where CPython runs them fastest."""


def main() -> None:
    n = 1000000
    values = [0.0] * n
    state = 1
    for i in range(n):
        state = state * 48271 % 2147483647
        values[i] = state / 2147483647.0
    total = 0.0
    for i in range(1, n):
        if values[i] > values[i - 1]:
            total += values[i] * values[i - 1]
    print(f"{total:.6f}")


if __name__ == "__main__":
    main()
