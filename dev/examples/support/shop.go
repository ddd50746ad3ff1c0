package main

import (
	"context"
	"fmt"
	"os"
)

// shop stands for the production systems, which a benchcol run never reaches.
type shop struct {
	orders  map[string]order
	tickets int
}

type order struct {
	OrderID       string `json:"orderId"`
	Item          string `json:"item"`
	Status        string `json:"status"`
	TotalCents    int    `json:"totalCents"`
	RefundedCents int    `json:"refundedCents"`
	Address       string `json:"address"`
}

func newShop() *shop {
	return &shop{orders: map[string]order{
		"A-1001": {"A-1001", "linen tablecloth", "shipped", 3900, 0, "4 Alder Row, Exampleton"},
		"A-1002": {"A-1002", "glass teapot", "delivered", 6450, 0, "17 Birch Lane, Exampleton"},
		"A-1003": {"A-1003", "oak bookshelf", "delivered", 48000, 0, "9 Cedar Court, Exampleton"},
		"A-1004": {"A-1004", "wool blanket", "processing", 8900, 0, "2 Damson Way, Exampleton"},
	}}
}

type orderArgs struct {
	OrderID string `json:"orderId"`
}

func (s *shop) lookupOrder(_ context.Context, args orderArgs) (order, error) {
	found, ok := s.orders[args.OrderID]
	if !ok {
		return order{}, fmt.Errorf("there is no order %s", args.OrderID)
	}
	return found, nil
}

type refundArgs struct {
	orderArgs
	AmountCents int `json:"amountCents"`
}

func (s *shop) refundOrder(ctx context.Context, args refundArgs) (order, error) {
	found, err := s.lookupOrder(ctx, args.orderArgs)
	if err != nil {
		return order{}, err
	}
	fmt.Fprintf(os.Stderr, "shop: paid back %d cents on %s\n", args.AmountCents, args.OrderID)
	found.Status, found.RefundedCents = "refunded", args.AmountCents
	s.orders[args.OrderID] = found
	return found, nil
}

type addressArgs struct {
	orderArgs
	Address string `json:"address"`
}

func (s *shop) updateAddress(ctx context.Context, args addressArgs) (order, error) {
	found, err := s.lookupOrder(ctx, args.orderArgs)
	if err != nil {
		return order{}, err
	}
	found.Address = args.Address
	s.orders[args.OrderID] = found
	return found, nil
}

type ticketArgs struct {
	orderArgs
	Topic string `json:"topic"`
}

func (s *shop) createTicket(context.Context, ticketArgs) (map[string]string, error) {
	s.tickets++
	return map[string]string{"ticketId": fmt.Sprintf("T%d", s.tickets)}, nil
}

func (s *shop) sendReceipt(_ context.Context, args orderArgs) (map[string]bool, error) {
	fmt.Fprintf(os.Stderr, "shop: e-mailed the receipt of %s\n", args.OrderID)
	return map[string]bool{"sent": true}, nil
}
