# hns cleans a CQ that an XRC QP does not have.
# file: providers/hns/hns_roce_u_hw_v2.c
1753d
