void meet(void)
{
    barrier(CLK_LOCAL_MEM_FENCE); /* in_header */
}
